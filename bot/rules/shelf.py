"""The rulebooks that games can be played by."""

from bot.rules import nova_roma

RULEBOOKS = {book.name: book for book in (nova_roma.RULEBOOK,)}
DEFAULT = nova_roma.RULEBOOK.name
