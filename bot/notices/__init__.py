"""Everything that the bot says to a person, as typed values."""
