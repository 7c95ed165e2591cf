"""ludi: Roman chariot races by email."""
