"""One reminder to each invited player whose entry is not in, a day before their deadline."""

from datetime import timedelta

from bot.games import facts
from bot.games.circus import Turn, note
from bot.games.letters import tell
from bot.registry.models import Phase, Standing

NOTICE = timedelta(days=1)


def remind(turn: Turn) -> None:
    """Only once all mail has been read, so that nobody is reminded of what they have done."""
    if turn.games.phase != Phase.ENTRIES:
        return
    for seat in turn.seats(Standing.INVITED):
        deadline = facts.deadline(turn, seat)
        if seat.reminded or not deadline - NOTICE <= turn.now < deadline:
            continue
        if seat.asked_by and seat.asked_by.sent and seat.asked_by.sent < deadline - NOTICE:
            seat.reminded = True
            tell(turn, seat.player, note("reminder"))
