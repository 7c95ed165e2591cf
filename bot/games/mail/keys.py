"""The secret tokens that personal mail carries: a key for each address, and one for each question."""

import re

from sqlalchemy import bindparam, select

from bot.games.context import Turn
from bot.registry.models import Key

KEY = "L-"
QUESTION = "Q-"

# Building a query takes longer than running it, so those that every mail needs are built once.
_KEYS = select(Key.token, Key.live).where(
    Key.games_id == bindparam("games"), Key.address == bindparam("address")
)


def key_for(turn: Turn, address: str) -> str:
    theirs = dict(turn.session.execute(_KEYS, {"games": turn.games.id, "address": address}).all())
    if token := next((token for token, live in theirs.items() if live), None):
        return token
    token = KEY + turn.token(f"key {address} {len(theirs)}")
    turn.session.add(Key(token=token, games_id=turn.games.id, address=address))
    return token


def tokens_in(kind: str, *texts: str) -> list[str]:
    found = re.findall(rf"{kind}[A-Z2-7]{{12}}(?![A-Z0-9])", "\n".join(texts), re.IGNORECASE | re.ASCII)
    return list(dict.fromkeys(token.upper() for token in found))
