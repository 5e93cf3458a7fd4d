"""Finding a user's bot, and running it. `mookao-bot` and the server's lab both do that through here."""
