"""The rules of the games. Dice go in and events come out: no I/O, clock, SQL or wording."""
