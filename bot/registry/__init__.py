"""The SQLite registry, which holds all state."""
