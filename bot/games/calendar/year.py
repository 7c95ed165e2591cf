"""One games after another."""

from datetime import datetime, timedelta

from bot.games.calendar import slots
from bot.games.context import Turn
from bot.games.views.coming import coming, end_of
from bot.notices.views import ComingView
from bot.registry.models import Games, Phase


def following(turn: Turn) -> ComingView | None:
    """The games that begin next, once the current ones are over."""
    return next(iter(coming(turn)), None) if turn.games.phase == Phase.OVER else None


def next_due(turn: Turn) -> datetime | None:
    """When the next step is due, be it of these games or the first of those that follow."""
    if slot := slots.next_slot(turn):
        return slot.due
    games = following(turn)
    return games.invitations if games else None


def hand_over(turn: Turn, last: Games) -> None:
    """`turn` is that of the games that have just become current."""
    slots.move_until(turn, turn.slot("invitations"), end_of(last) + timedelta(microseconds=1))
    turn.games.foreword, turn.games.resumed_at, last.foreword = last.foreword, last.resumed_at, None
