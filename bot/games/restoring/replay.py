"""Going on from an old copy: each step and act that it lacks is done again, and must come out the same."""

from datetime import datetime

from sqlalchemy import select, update

from bot.games.calendar import slots
from bot.games.context import RefusalError, Turn
from bot.games.editor import commands, listing
from bot.games.editor.acts import log_act
from bot.games.editor.finding import find
from bot.games.mail.posts import announce
from bot.games.mail.queue import tell_editors
from bot.games.restoring import marks, stops
from bot.games.trouble import incidents
from bot.notices import log, mails
from bot.notices.editors import ActsLost
from bot.notices.troubles import ActToRepeat, NotReproduced
from bot.registry.models import Mark, MarkState, Outgoing, Phase, Sending
from bot.rules.names import name_key

REDONE_BY = "the replay of a lost act"


class NotReproducedError(Exception):
    """Its argument is the name of the mark."""


def resume(turn: Turn, editor: str) -> None:
    stop = stops.stop(turn)
    if stop is None:
        raise RefusalError("The bot has not stopped to ask, so there is nothing to resume.")
    missing = marks.in_state(turn, MarkState.MISSING)
    for mark in missing:
        mark.state = MarkState.EXPECTED
    if any(mark.delivered for mark in missing):
        queued = update(Outgoing).where(Outgoing.state == Sending.QUEUED, ~Outgoing.urgent)
        turn.session.execute(queued.values(state=Sending.SENT, sent=Outgoing.written))
        turn.games.briefings = []
    if isinstance(stop, ActToRepeat) and (waiting := expected(turn)):
        waiting.body = {**waiting.body, "asked": True}
    incidents.clear(turn, incidents.REPLAY)
    turn.games.resumed_at = turn.now
    if not (missing or isinstance(stop, NotReproduced | ActToRepeat)):
        log_act(turn, editor, log.Resumed(), public=False)


def expected(turn: Turn) -> Mark | None:
    return next(iter(marks.in_state(turn, MarkState.EXPECTED)), None)


def rewind(turn: Turn, moment: datetime) -> None:
    """While marks are expected, a turn happens at the time when it first did."""
    if mark := expected(turn):
        turn.now, turn.already_sent = min(turn.now, moment), mark.delivered


def rewind_to_mail(turn: Turn, arrived: datetime) -> None:
    """A mail was first handled no sooner than the mark before it, which may be long after it came."""
    if mark := expected(turn):
        before = turn.session.scalar(select(Mark).where(Mark.id < mark.id).order_by(Mark.id.desc()).limit(1))
        rewind(turn, max(arrived, datetime.fromisoformat(marks.body_of(before)["at"])) if before else arrived)


def repeating(turn: Turn, kind: type[log.Act], name: str = "") -> None:
    """If the replay waits for this very act, the turn takes its place in the past."""
    if isinstance(stops.stop(turn), ActToRepeat) and (mark := expected(turn)):
        body = marks.body_of(mark)
        act = log.restored(body["facts"]["what"], body["facts"]["facts"])
        if isinstance(act, kind) and name_key(vars(act).get("name", "")) == name_key(name):
            rewind(turn, datetime.fromisoformat(body["at"]))
            turn.redoing, mark.body = True, {**mark.body, "redone": True}


def redo_act(turn: Turn, mark: Mark) -> bool:
    """Whether it could be. A mark does not hold what an editor typed for a player, or an address.

    Raises NotReproducedError, once, for an act that decides whose the later mail is.
    """
    body = marks.body_of(mark)
    if mark.body.get("redone"):
        return True
    turn.redoing = True
    try:
        match act := log.restored(body["facts"]["what"], body["facts"]["facts"]):
            case log.Withdrew() | log.Reinstated() | log.Remitted() | log.Struck() | log.Forgotten():
                _BY_NAME[type(act)](turn, REDONE_BY, find(turn, act.name))
            case log.Renamed():
                player = find(turn, act.old if act.field == "player" else act.name)
                commands.rename(turn, REDONE_BY, player, act.field, act.new)
            case log.Awarded():
                commands.award(turn, REDONE_BY, find(turn, act.name), act.points, act.reason)
            case log.CalledOff():
                commands.call_off(turn, REDONE_BY, "")
            case log.Postponed():
                slots.move(turn, act.days)
                log_act(turn, REDONE_BY, act)
            case log.Foreword():  # a later post has carried it
                later = (marks.body_of(each) for each in marks.in_state(turn, MarkState.EXPECTED))
                return any(each["kind"] == "step" and each["facts"]["step"] != "deadline" for each in later)
            case log.Added() | log.Imported() | log.AddressChanged() if not mark.body.get("asked"):
                raise NotReproducedError(mark.name)
            case _:
                return isinstance(
                    act, log.Announced | log.DatesEdited | log.Pasted | log.Resumed | log.Resent
                )
    except RefusalError:
        return False
    finally:
        turn.redoing = False
    return True


_BY_NAME = {
    log.Withdrew: commands.withdraw,
    log.Reinstated: commands.reinstate,
    log.Remitted: commands.remit,
    log.Struck: commands.strike,
    log.Forgotten: listing.forget,
}


def passed(turn: Turn, mark: Mark, *, done: bool) -> None:
    """The calendar becomes what it was after the mark. After the last mark, the list is told."""
    mark.state = MarkState.WRITTEN if done else MarkState.LOST
    body = marks.body_of(mark)
    for slot, due in zip(
        turn.games.slots, body["calendar"] if body["games"] == turn.games.id else (), strict=False
    ):
        slot.due = datetime.fromisoformat(due)
    if expected(turn):
        return
    turn.now, turn.already_sent, turn.cause = turn.context.clock(), False, ""
    turn.games.resumed_at = turn.now
    lost = marks.in_state(turn, MarkState.LOST)
    for each in lost:
        each.state = MarkState.WRITTEN
    public = [stops.described(each) for each in lost if marks.body_of(each)["facts"]["public"]]
    log_act(turn, REDONE_BY, log.Resumed())
    if turn.games.phase != Phase.WAITING:
        announce(turn, mails.Resumed(public, with_calendar=turn.games.phase != Phase.OVER))
    if lost:
        tell_editors(turn, ActsLost([stops.described(each) for each in lost]))
