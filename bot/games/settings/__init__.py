"""Bringing the registry into line with the settings file."""
