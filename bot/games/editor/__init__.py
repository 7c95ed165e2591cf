"""What an editor can do, and the log of it."""
