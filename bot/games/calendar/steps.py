"""What the games do next, and when."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.games.calendar import questions, slots, year
from bot.games.context import Context, Turn
from bot.games.entries import seats
from bot.games.entries.unanswered import use_proposals
from bot.games.restoring import marks, replay
from bot.games.rounds import line_ups, racing
from bot.games.settings.apply import apply_settings
from bot.registry.models import Mark, Phase, Slot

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
    """Take each step due by `until`, before which all mail has been handled. Returns when the next is due.

    Raises NotReproducedError after a restore, and then keeps nothing of that step.
    """
    while True:
        with context.turn() as turn:
            step = next_step(turn)
            if step is None or until is None or step.due > until:
                return step.due if step else None
            if not (begins := _games_to_begin(turn)):
                step.take()
        if begins:
            apply_settings(context, context.settings, None, begins)


def _games_to_begin(turn: Turn) -> str | None:
    """A replay from a copy of earlier games goes on into the later ones, though their dates are past."""
    if not (mark := replay.expected(turn)):
        return following.id if (following := year.following(turn)) else None
    wanted = marks.body_of(mark)["games"]
    ended = turn.games.phase == Phase.OVER and turn.games.id != wanted
    return wanted if ended and wanted in (each.id for each in turn.settings.all_games) else None


def next_step(turn: Turn) -> Step | None:
    """None once the last games are over, and while the next step waits for mail to go out, or for the
    beacon.
    """
    if mark := replay.expected(turn):
        return Step(datetime.fromisoformat(marks.body_of(mark)["after"]), lambda: _again(turn, mark))
    if following := year.following(turn):
        return Step(following.invitations, lambda: None)
    slot = slots.next_slot(turn)
    if slot and slot.window is not None and (opened := slots.opened_at(turn, slot)):
        slots.open_window(turn, slot, opened)
    if slot is None or slot.window is not None or questions.hold_up(turn) is slot:
        return None
    this = turn.games.rounds[slot.round - 1]
    if slot.step == "results" and this.beacon_round and not this.signature:
        return None
    if expiry := seats.next_expiry(turn):
        return Step(expiry + _AFTER, lambda: _expire(turn, expiry))
    due = min(slot.due + _AFTER, turn.slot("start", 1).due) if slot.step == "deadline" else slot.due

    def take() -> None:
        name = _fire(turn, slot)
        dice = {"beacon": this.beacon_round, "signature": this.signature} if slot.round else {}
        marks.leave(
            turn,
            "step",
            name,
            due,
            step=slot.step,
            round=slot.round,
            of=this.name if slot.round else None,
            **dice,
        )

    return Step(due, take)


def _fire(turn: Turn, slot: Slot) -> str:
    """Returns the name of its mark, which differs if anything that the step settles does."""
    turn.cause = f"step {slot.step} {slot.round}"
    if turn.games.phase == Phase.ENTRIES:
        use_proposals(turn, slot.due)
    slot.done, turn.games.site_due = True, turn.now
    _SLOTS[slot.step](turn, slot)
    settled = json.dumps([turn.games.phase, racing.settled(turn, slot)], sort_keys=True)
    return f"{turn.cause} {turn.token(f'mark {settled}').lower()}"


def _expire(turn: Turn, moment: datetime) -> None:
    turn.cause = f"expiry {moment.isoformat()}"
    use_proposals(turn, moment)
    seats.expire(turn, moment)
    turn.games.site_due = turn.now
    marks.leave(turn, "expiry", turn.cause, moment + _AFTER)


def _again(turn: Turn, mark: Mark) -> None:
    body, slot, done = marks.body_of(mark), slots.next_slot(turn), True
    if body["games"] != turn.games.id:
        if body["kind"] == "step":
            raise replay.NotReproducedError(mark.name)
        return replay.passed(turn, mark, done=body["kind"] != "act")
    replay.rewind(turn, datetime.fromisoformat(body["at"]))
    if body["kind"] == "step":
        if not slot or (slot.step, slot.round) != (body["facts"]["step"], body["facts"]["round"]):
            raise replay.NotReproducedError(mark.name)
        slot.window, slot.due = None, datetime.fromisoformat(body["calendar"][slot.position])
        if signature := body["facts"].get("signature"):
            turn.games.rounds[slot.round - 1].signature = signature
        if f"{turn.games.id} {_fire(turn, slot)}" != mark.name:
            raise replay.NotReproducedError(mark.name)
    elif body["kind"] == "expiry":
        _expire(turn, datetime.fromisoformat(body["after"]) - _AFTER)
    elif body["kind"] == "beacon":
        line_ups.was_published(turn, body["facts"]["round"], body["facts"]["beacon"])
    elif body["kind"] == "act":
        done = replay.redo_act(turn, mark)
    return replay.passed(turn, mark, done=done)
