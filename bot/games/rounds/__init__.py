"""From a round's start to its results, and the end of the games."""
