"""Labelled lines that are no part of the form.

Their values are not read as orders, so they are taken out first.
"""

import re
from collections.abc import Sequence

from bot.config import checked_address
from bot.mailtext import Line, Source
from bot.reading.claims import Claim
from bot.reading.labels import Form
from bot.reading.problems import Code, problem
from bot.reading.tokens import has, meanings
from bot.rules.orders import Move

_LABELLED = re.compile(r"[\s*_]*([^:@]{2,30}?)[\s*_]*:[\s*_]*(\S.*)")


def take_own_lines(lines: Sequence[Line], form: Form) -> tuple[list[Line], list[Claim]]:
    """The other lines, and the claims. Below a farewell, an address belongs to the signature."""
    rest, claims, signed = list(lines), [], False
    for place, line in enumerate(lines):
        if line.source is not Source.TYPED:
            continue
        found = _LABELLED.fullmatch(line.text)
        label = form.words.tokens(found[1] if found else line.text[:30])
        signed = signed or has(label[:1], "farewell")
        if (
            found
            and len(label) == 1
            and meanings(label, "own") == ["address"]
            and "@" in found[2]
            and not signed
        ):
            claims.append(_address(found[2], place))
            rest[place] = Line("")
    return rest, claims


def _address(text: str, place: int) -> Claim:
    typed = re.sub(r"\s*[<(\[]mailto:[^\s>)\]]*[>)\]]", "", text).strip(" .")
    try:
        return Claim("move", Move(checked_address(typed.removeprefix("mailto:"))), text, place)
    except ValueError:
        return Claim("problem", problem(Code.BAD_ADDRESS, None, text), text, place)
