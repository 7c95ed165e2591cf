"""The slots of the games, and the ruling that the bot's lateness costs no more than half a window."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise

from sqlalchemy import func, select

from bot.games.context import Turn
from bot.games.mail.queue import announce, tell
from bot.notices.announcements import BotWasLate, WhyMoved
from bot.notices.mails import Moved
from bot.notices.seats import DatesChanged
from bot.registry.models import Outgoing, Phase, SeatState, Slot


def pending(turn: Turn) -> list[Slot]:
    return [] if turn.games.phase == Phase.OVER else [slot for slot in turn.games.slots if not slot.done]


def next_slot(turn: Turn) -> Slot | None:
    return next(iter(pending(turn)), None)


def begin_window(turn: Turn, opened_by: Slot) -> tuple[Slot, bool]:
    """The slot that closes the window will wait for SMTP to take a mail that `opens` it.

    Lateness that is known already is made good first, so that those mails name the right dates.
    Returns that slot, and whether the calendar has moved.
    """
    closing = pending(turn)[0]
    closing.window = (closing.due - opened_by.due).total_seconds()
    return closing, _restore_half(turn, closing, turn.now)


def opened_at(turn: Turn, closing: Slot) -> datetime | None:
    first = select(func.min(Outgoing.sent))
    return turn.session.scalar(
        first.where(Outgoing.games_id == turn.games.id, Outgoing.opens == closing.position)
    )


def open_window(turn: Turn, closing: Slot, opened: datetime) -> None:
    if _restore_half(turn, closing, opened):
        tell_of_new_dates(turn, BotWasLate())
    closing.window = None


def move(turn: Turn, days: int) -> None:
    for slot in pending(turn):
        slot.due = _later(turn, slot.due, days)
    for seat in turn.seats(SeatState.INVITED):
        seat.deadline = seat.deadline and _later(turn, seat.deadline, days)
    # An hour that summer time skips can put a start after its own results.
    for earlier, later in pairwise(pending(turn)):
        if later.due < earlier.due:
            later.due = earlier.due + abs(later.configured - earlier.configured)


def tell_of_new_dates(turn: Turn, why: WhyMoved) -> None:
    announce(turn, Moved(why))
    for seat in turn.seats(SeatState.INVITED, SeatState.SEATED):
        tell(turn, seat.player, DatesChanged())


def _restore_half(turn: Turn, closing: Slot, opened: datetime) -> bool:
    needed = opened + timedelta(seconds=(closing.window or 0) / 2)
    days = max(0, (needed - closing.due).days - 1)
    while _later(turn, closing.due, days) < needed:
        days += 1
    if days:
        move(turn, days)
    return days > 0


def _later(turn: Turn, moment: datetime, days: int) -> datetime:
    """The same time on the clocks of the games' zone, even across a change of summer time."""
    return (turn.local(moment) + timedelta(days=days)).astimezone(UTC) if days else moment
