"""From the lines that a writer typed to orders, each certain or only proposed."""

from bot.reading.problems import Code
from bot.reading.reader import is_courtesy_line, read, read_mail, read_text
from bot.reading.reading import Doubt, Extra, MailKind, Reading, Situation

__all__ = [
    "Code",
    "Doubt",
    "Extra",
    "MailKind",
    "Reading",
    "Situation",
    "is_courtesy_line",
    "read",
    "read_mail",
    "read_text",
]
