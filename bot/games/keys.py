"""The secret tokens that personal mail carries: a key for each address, and one for each question."""

import re

from sqlalchemy import func, select

from bot.games.circus import Turn
from bot.registry.models import Key

KEY = "L-"
QUESTION = "Q-"


def key_for(turn: Turn, address: str) -> str:
    theirs = select(Key).where(Key.games_id == turn.games.id, Key.address == address)
    if key := turn.session.scalar(theirs.where(Key.live)):
        return key.token
    earlier = turn.session.scalar(select(func.count()).select_from(theirs.subquery()))
    token = KEY + turn.token(f"key {address} {earlier}")
    turn.session.add(Key(token=token, games_id=turn.games.id, address=address))
    return token


def tokens_in(kind: str, *texts: str) -> list[str]:
    found = re.findall(rf"{kind}[A-Z2-7]{{12}}(?![A-Z0-9])", "\n".join(texts), re.IGNORECASE | re.ASCII)
    return list(dict.fromkeys(token.upper() for token in found))
