"""What needs an editor, worked out in one place, and the mails that tell them."""
