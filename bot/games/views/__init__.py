"""What may be shown of the registry, and to whom."""
