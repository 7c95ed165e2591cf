"""The use cases. Each runs inside one Turn, which is one transaction."""
