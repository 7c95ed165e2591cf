"""IMAP in, SMTP out. Nothing here knows of chariots."""
