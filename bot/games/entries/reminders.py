"""One reminder to each invited player whose entry is not in, a day before their deadline."""

from datetime import timedelta

from bot.games.context import Turn
from bot.games.mail.queue import tell
from bot.games.views import facts
from bot.notices.seats import Reminder
from bot.registry.models import Phase, SeatState

NOTICE = timedelta(days=1)


def remind(turn: Turn) -> None:
    """Only once all mail has been read, so that nobody is reminded of what they have done."""
    if turn.games.phase != Phase.ENTRIES:
        return
    for seat in turn.seats(SeatState.INVITED):
        deadline = facts.deadline(turn, seat)
        if seat.reminded or not deadline - NOTICE <= turn.now < deadline:
            continue
        if seat.asked_by and seat.asked_by.sent and seat.asked_by.sent < deadline - NOTICE:
            seat.reminded = True
            tell(turn, seat.player, Reminder(begun=bool(seat.entry)))
