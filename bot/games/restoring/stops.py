"""When the world looks wrong, the bot stops and asks."""

from datetime import datetime, timedelta

from sqlalchemy import select

from bot.games.calendar import year
from bot.games.context import Turn
from bot.games.restoring import marks
from bot.games.trouble import incidents
from bot.notices import log, troubles
from bot.notices.notice import Notice
from bot.registry import backups
from bot.registry.models import Mark, MarkState

LONGEST_OVERDUE = timedelta(days=14)
_MOST_NAMED = 12


def stop(turn: Turn) -> troubles.Stop | None:
    if missing := marks.in_state(turn, MarkState.MISSING):
        return behind(turn, list(missing))
    if failed := incidents.of(turn, incidents.REPLAY):
        mark = turn.session.scalars(select(Mark).filter_by(name=failed.error)).one()
        if marks.body_of(mark)["kind"] == "act":
            return troubles.ActToRepeat(described(mark), _backup_with(turn, [mark]))
        lost = [described(each) for each in marks.in_state(turn, MarkState.LOST)]
        return troubles.NotReproduced(described(mark), lost[-_MOST_NAMED:], _backup_with(turn, [mark]))
    if due := overdue_since(turn):
        return troubles.LongOverdue(turn.local(due))
    return None


def behind(turn: Turn, missing: list[Mark]) -> troubles.Behind:
    newest = backups.newest(turn.settings.storage.database)
    whole = _backup_with(turn, missing) is not None
    named = [described(mark) for mark in missing[-_MOST_NAMED:]]
    return troubles.Behind(named, str(newest) if newest else None, backup_is_enough=whole)


def _backup_with(turn: Turn, wanted: list[Mark]) -> str | None:
    """The newest, if it holds them all."""
    newest = backups.newest(turn.settings.storage.database)
    held = {body["name"] for _, body in backups.marks_in(newest)} if newest else set()
    return str(newest) if held >= {mark.name for mark in wanted} else None


def lacking_from_backup(turn: Turn) -> list[Mark]:
    """The newest backup also knows the marks that never reached the mailbox."""
    newest = backups.newest(turn.settings.storage.database)
    held = backups.marks_in(newest) if newest else []
    return marks.unknown(
        turn, [marks.signed(turn, body) for secret, body in held if turn.context.is_ours(secret)]
    )


def overdue_since(turn: Turn) -> datetime | None:
    """Only the games' own steps judge the clock: a server's may be as wrong as ours."""
    due, resumed = year.next_due(turn), turn.games.resumed_at
    if not due:
        return None
    counted_from = max(due, resumed) if resumed and resumed <= turn.now else due
    return due if turn.now - counted_from > LONGEST_OVERDUE else None


def described(mark: Mark) -> Notice:
    body = marks.body_of(mark)
    facts = body["facts"]
    match body["kind"]:
        case "act":
            return log.AnEditors(log.restored(facts["what"], facts["facts"]))
        case "step":
            return log.StepTaken(facts["step"], facts["of"])
        case "expiry":
            return log.TimeRanOut()
        case "dates":
            return log.CalendarMoved()
        case "beacon":
            return log.BeaconNamed()
        case "takeover":
            return log.TakenOver()
