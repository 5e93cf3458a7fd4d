"""Reading what people upload: rosters, and the files of bots."""
