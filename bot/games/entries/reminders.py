"""One reminder to each player whose entry is awaited or unfinished, a day before their deadline."""

from bot.games.context import Turn
from bot.games.entries.calls import NOTICE, last_call
from bot.games.mail.queue import tell
from bot.games.views import facts
from bot.notices.seats import Reminder
from bot.registry.models import Phase, SeatState


def remind(turn: Turn) -> None:
    """Only once all mail has been read, so that nobody is reminded of what they have done."""
    if turn.games.phase != Phase.ENTRIES:
        return
    last_call(turn)
    everyones = turn.slot("deadline").due
    for seat in (
        turn.seats(SeatState.STANDBY) if turn.is_open and everyones - NOTICE <= turn.now < everyones else ()
    ):
        begun = min((when for when, _ in seat.stamps.values()), default=0) < (everyones - NOTICE).timestamp()
        if seat.entry and begun and not (seat.reminded or turn.book.complete(seat.entry)):
            seat.reminded = True
            tell(turn, seat.player, Reminder(begun=True))
    for seat in turn.seats(SeatState.INVITED):
        deadline = facts.deadline(turn, seat)
        if seat.reminded or not deadline - NOTICE <= turn.now < deadline:
            continue
        if seat.asked_by and seat.asked_by.sent and seat.asked_by.sent < deadline - NOTICE:
            seat.reminded = True
            tell(turn, seat.player, Reminder(begun=bool(seat.entry)))
