"""When each step of the games falls due."""
