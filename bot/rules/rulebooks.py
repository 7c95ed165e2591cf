"""The rulebooks that games can be played by."""

from bot.rules import circus_minimus, nova_roma, societas

RULEBOOKS = {book.name: book for book in (nova_roma.RULEBOOK, societas.RULEBOOK, circus_minimus.RULEBOOK)}
DEFAULT = nova_roma.RULEBOOK.name
