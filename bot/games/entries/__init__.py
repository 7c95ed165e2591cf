"""Who gets a seat, and who is reminded to take one."""
