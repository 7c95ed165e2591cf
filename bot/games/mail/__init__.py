"""Queueing mail, and the secret tokens that it carries."""
