"""From facts to words and pictures. Nothing here ever sees a database row."""
