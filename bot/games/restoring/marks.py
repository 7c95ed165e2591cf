"""Each step and each editor's act leaves a mark, which outlives the registry in the mailbox."""

import hmac
import json
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, Literal, TypedDict, cast

from sqlalchemy import select

from bot.games.context import Turn
from bot.registry.models import Mark, MarkState

Kind = Literal["step", "expiry", "act", "dates", "takeover", "beacon"]


_UNSETTLED = select(Mark).where(Mark.state != MarkState.WRITTEN).order_by(Mark.id)


class Body(TypedDict):
    """It holds no secret: of anything secret, its name has only a keyed hash."""

    name: str
    games: str
    kind: Kind
    facts: dict[str, Any]
    at: str  # by the bot's clock
    after: str  # all mail that arrived before this had been handled
    calendar: list[str]  # when each slot was due afterwards


def leave(turn: Turn, kind: Kind, name: str, after: datetime, **facts: Any) -> None:
    name = f"{turn.games.id} {name}"
    if turn.redoing:
        return
    if known := turn.session.scalar(select(Mark).filter_by(name=name)):
        # An editor's mail has been read again after a restore. The replay still has to pass its mark.
        known.body = {**known.body, "redone": True}
        return
    for lost in [each for each in in_state(turn, MarkState.LOST) if each.body["facts"] == facts][:1]:
        lost.state = MarkState.WRITTEN  # the editor has repeated it
    body: Body = {
        "name": name,
        "games": turn.games.id,
        "kind": kind,
        "facts": facts,
        "at": turn.now.isoformat(),
        "after": after.isoformat(),
        "calendar": [slot.due.isoformat() for slot in turn.games.slots],
    }
    turn.session.add(Mark(name=name, body=body, state=MarkState.NEW))


def in_state(turn: Turn, state: MarkState) -> Sequence[Mark]:
    """Of any state but WRITTEN, in which nearly all are."""
    return [mark for mark in turn.session.scalars(_UNSETTLED) if mark.state == state]


def abandon(turn: Turn) -> None:
    """Gives up the replay of the games that it has stopped in. That of later games goes on."""
    expected = in_state(turn, MarkState.EXPECTED)
    for mark in [*in_state(turn, MarkState.LOST), *expected]:
        if mark.state == MarkState.LOST or mark.body["games"] == expected[0].body["games"]:
            mark.state = MarkState.WRITTEN


def body_of(mark: Mark) -> Body:
    return cast(Body, mark.body)


def signed(turn: Turn, content: dict[str, Any]) -> str:
    """`content` is a mark's body, or {"delivered": its name}."""
    return json.dumps({"registry": _registry(turn), "mark": content, "signature": _signature(turn, content)})


def unknown(turn: Turn, texts: Iterable[str]) -> list[Mark]:
    """The marks among these that this registry lacks, in their order. They are not stored."""
    names = set(turn.session.scalars(select(Mark.name)))
    bodies = {each["name"]: each for text in texts if (each := _genuine(turn, text)) and "name" in each}
    return [
        Mark(name=name, body=body, state=MarkState.MISSING)
        for name, body in bodies.items()
        if name not in names
    ]


def take_in(turn: Turn, texts: Sequence[str]) -> None:
    """Stores what the registry lacks, and up to which of those marks the mail has gone."""
    if not texts:
        return
    turn.session.add_all(unknown(turn, texts))
    delivered = {content.get("delivered") for text in texts if (content := _genuine(turn, text))}
    gone = False
    for mark in reversed(in_state(turn, MarkState.MISSING)):
        mark.delivered = gone = gone or mark.delivered or mark.name in delivered


def _genuine(turn: Turn, text: str) -> dict[str, Any] | None:
    try:
        mark = json.loads(text)
        content: dict[str, Any] = dict(mark["mark"])
        if mark["registry"] == _registry(turn):
            return content if hmac.compare_digest(mark["signature"], _signature(turn, content)) else None
        # Another registry's cannot be checked. It counts only against one that has yet to run these games.
        whole = content.keys() >= Body.__annotations__.keys() and content["kind"] == "step"
        return content if whole and content["games"] == turn.games.id and not _has_run(turn) else None
    except (ValueError, TypeError, KeyError, RecursionError):
        return None


def _has_run(turn: Turn) -> bool:
    steps = Mark.name.startswith(f"{turn.games.id} step ", autoescape=True)
    return bool(turn.session.scalar(select(Mark.id).where(steps, Mark.state == MarkState.WRITTEN)))


def _registry(turn: Turn) -> str:
    return turn.context.derive("registry").hex()[:16]


def _signature(turn: Turn, content: dict[str, Any]) -> str:
    return turn.context.derive(f"mark {json.dumps(content, sort_keys=True)}").hex()
