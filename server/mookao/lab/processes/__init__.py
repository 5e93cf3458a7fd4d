"""What the lab adds to the SDK's way of running a bot: the sandbox, a fair clock, and limits."""
