"""The general list."""
