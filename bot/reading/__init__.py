"""From the bytes of a mail to what its writer wants."""

from bot.reading.limits import LARGEST_MAIL
from bot.reading.problems import Code
from bot.reading.reader import read_envelope, read_mail, read_text
from bot.reading.reading import Dirty, Envelope, Machine, MailKind, Order, Reading

__all__ = [
    "LARGEST_MAIL",
    "Code",
    "Dirty",
    "Envelope",
    "Machine",
    "MailKind",
    "Order",
    "Reading",
    "read_envelope",
    "read_mail",
    "read_text",
]
