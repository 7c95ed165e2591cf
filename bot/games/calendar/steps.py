"""What the games do next, and when."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.games.calendar import questions, slots
from bot.games.context import Context, Turn
from bot.games.entries import seats
from bot.games.entries.unanswered import use_proposals
from bot.games.rounds import racing
from bot.registry.models import Phase, Slot

_SLOTS: dict[str, Callable[[Turn, Slot], None]] = {
    "invitations": seats.open_entries,
    "deadline": seats.pass_deadline,
    "start": racing.start,
    "results": racing.results,
}
# A mail that arrives at the very moment of a deadline is in time.
_AFTER = timedelta(microseconds=1)


@dataclass(frozen=True)
class Step:
    due: datetime
    take: Callable[[], None]


def advance(context: Context, until: datetime | None) -> datetime | None:
    """Take each step due by `until`, before which all mail has been handled. Returns when the next is due."""
    while True:
        with context.turn() as turn:
            _open_window(turn)
            step = next_step(turn)
            if step is None or until is None or step.due > until:
                return step.due if step else None
            step.take()


def next_step(turn: Turn) -> Step | None:
    """None once the games are over, and while the next step waits for mail to go out."""
    slot = slots.next_slot(turn)
    if slot is None or slot.window is not None or questions.hold_up(turn) is slot:
        return None
    if expiry := seats.next_expiry(turn):
        return Step(expiry + _AFTER, lambda: _expire(turn, expiry))

    def fire() -> None:
        if turn.games.phase == Phase.ENTRIES:
            use_proposals(turn, slot.due)
        slot.done = True
        _SLOTS[slot.step](turn, slot)

    start = turn.slot("start", 1).due
    return Step(min(slot.due + _AFTER, start) if slot.step == "deadline" else slot.due, fire)


def _expire(turn: Turn, moment: datetime) -> None:
    use_proposals(turn, moment)
    seats.expire(turn, moment)


def _open_window(turn: Turn) -> None:
    slot = slots.next_slot(turn)
    if slot and slot.window is not None and (opened := slots.opened_at(turn, slot)):
        slots.open_window(turn, slot, opened)
