"""Text as a row of terms: words, known phrases and marks, each with the roles it can play."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

# A hyphen or an apostrophe inside a word counts as a gap, so "semi-final" is "semi final".
TOKEN = re.compile(
    r"(\s*|(?<=[^\W_])['’‘´`-](?=[^\W_]))((?:[^\W_]|[\u0300-\u036f])+|(?<![^\W_])\S|[^\s'’‘´`-]|.(?![^\W_]))"
)
QUOTES = {'"': '"”', "“": '”"“', "„": '“”"', "«": "»", "»": "«", "'": "'’", "‘": "’'", "”": "”"}

IDLE = frozenset({"filler", "please", "i", "my", "is", "to", "and", "mark", "aside", "adverb"})
COURTESY = frozenset({"greeting", "thanks", "farewell"})
HEDGES = frozenset({"not", "doubt", "question", "past", "retract"})


class Token(NamedTuple):
    text: str
    gap: str  # what stood between it and the term before
    key: str  # its folded words
    roles: Mapping[str, str]  # such as {"factio": "red"}; empty for an unknown word

    def plays(self, roles: Collection[str]) -> bool:
        return any(role in roles for role in self.roles)

    @property
    def capital(self) -> bool:
        """True in scripts without case, too."""
        return self.text[0].isalnum() and not self.text[0].islower()


Tokens = Sequence[Token]


def spelled(terms: Tokens) -> str:
    """The terms as they were typed, with white space folded."""
    typed = "".join((term.gap if i else "") + term.text for i, term in enumerate(terms))
    return " ".join(typed.split())


def has(terms: Tokens, *roles: str) -> bool:
    return any(role in term.roles for term in terms for role in roles)


def only(terms: Tokens, roles: Collection[str]) -> bool:
    return all(term.plays(roles) for term in terms)


def meanings(terms: Tokens, role: str) -> list[str]:
    return list(dict.fromkeys(term.roles[role] for term in terms if role in term.roles))


def find(terms: Tokens, *roles: str) -> int:
    """The place of the first term with one of the roles, or the length if there is none."""
    return next((i for i, term in enumerate(terms) if term.plays(roles)), len(terms))


def is_abbreviation(term: Token) -> bool:
    return term.capital and ("abbreviation" in term.roles or (len(term.text) == 1 and term.text.isalpha()))


def unmarked(terms: Tokens) -> list[Token]:
    return [term for term in terms if "mark" not in term.roles]
