"""Every sentence that a player or the list reads, and the words that the reader knows."""
