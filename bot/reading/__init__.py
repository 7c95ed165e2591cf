"""From the bytes of a mail to what its writer wants."""

from bot.reading.limits import LARGEST_MAIL
from bot.reading.problems import Code
from bot.reading.reader import read_envelope, read_mail, read_text
from bot.reading.reading import Envelope, Machine, MailKind, Reading

__all__ = [
    "LARGEST_MAIL",
    "Code",
    "Envelope",
    "Machine",
    "MailKind",
    "Reading",
    "read_envelope",
    "read_mail",
    "read_text",
]
