"""Bringing the registry into line with the settings, without rewriting what has happened."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from bot.config import Date, Settings, SettingsError
from bot.games.calendar import slots
from bot.games.context import Context, Turn
from bot.games.editor.acts import log_act
from bot.games.players.roster import player_at
from bot.registry.models import Balance, Games, MailboxState, Phase, Round, Slot
from bot.rules.bracket import round_name

_FROZEN_KEYS = {
    "rulebook": "games.rulebook",
    "entry": "games.entry",
    "seat_count": "games.seats",
    "year": "games.year",
    "counts": "games.general_list",
    "terms": "[rules]",
}


def apply_settings(context: Context, settings: Settings) -> None:
    """Raises SettingsError, and then changes nothing."""
    before, context.settings = context.settings, settings
    try:
        with Session(context.engine) as session, session.begin():
            _apply(context, session)
    except BaseException:
        context.settings = before
        raise


@contextmanager
def looking(context: Context) -> Iterator[Turn]:
    """A turn for commands that only show things. Nothing that happens in it is kept."""
    with Session(context.engine) as session:
        yield _apply(context, session)


def _apply(context: Context, session: Session) -> Turn:
    settings = context.settings
    games = session.get(Games, settings.games.id)
    for other in session.scalars(
        select(Games).where(Games.id != settings.games.id, Games.phase != Phase.OVER)
    ).all():
        if other.phase != Phase.WAITING:
            raise SettingsError(
                f'games.id: the games "{other.id}" are still running. Put that id back, and let them end '
                "or call them off."
            )
        _move_balances(session, other, settings.games.season)
        session.delete(other)
    turn = Turn(context, session, games or Games(id=settings.games.id, phase=Phase.WAITING), context.clock())
    if player := player_at(turn, settings.mail.address):
        raise SettingsError(
            f"mail.address is the address of {player.name}. Give the bot a mailbox of its own."
        )
    if turn.games.phase == Phase.WAITING:
        _lay_out(turn)
    else:
        _refuse_new_rules(turn)
    if turn.games.phase != Phase.OVER:
        for name in ("title", "champion", "host", "timezone"):
            setattr(turn.games, name, getattr(settings.games, name))
    session.add(turn.games)
    session.flush()
    if turn.games.phase != Phase.WAITING and _follow_dates(turn):
        log_act(turn, "the settings file", "dates_edited")
        slots.tell_of_new_dates(turn, "edited")
    return turn


def _frozen(settings: Settings) -> dict[str, Any]:
    games = settings.games
    values = (games.rulebook, games.entry, games.seat_count, games.season, games.general_list, settings.terms)
    return dict(zip(_FROZEN_KEYS, values, strict=True))


def _move_balances(session: Session, waiting: Games, year: int) -> None:
    """Points imported for games that have not begun follow them into a year that has none."""
    played = select(Games.id).where(Games.year == waiting.year, Games.id != waiting.id)
    if not session.scalar(played) and not session.scalar(select(Balance.year).where(Balance.year == year)):
        session.execute(update(Balance).where(Balance.year == waiting.year).values(year=year))


def _lay_out(turn: Turn) -> None:
    games, settings = turn.games, turn.settings
    if games.slots:
        _move_balances(turn.session, games, settings.games.season)
    for name, value in _frozen(settings).items():
        setattr(games, name, value)
    dates = settings.games.calendar()
    if [slot.configured for slot in games.slots] == [each.when for each in dates]:
        return
    games.slots, games.rounds = [], []
    turn.session.flush()
    games.slots = [
        Slot(position=position, step=each.step, round=each.round, configured=each.when, due=each.when)
        for position, each in enumerate(dates)
    ]
    count = len(settings.games.rounds)
    games.rounds = [Round(number=n, name=round_name(n, count - n)) for n in range(1, count + 1)]


def _refuse_new_rules(turn: Turn) -> None:
    wanted = _frozen(turn.settings)
    changed = [key for name, key in _FROZEN_KEYS.items() if getattr(turn.games, name) != wanted[name]]
    if len(turn.settings.games.rounds) != len(turn.games.rounds):
        changed.insert(0, "the number of games.rounds")
    if changed:
        raise SettingsError(f"{changed[0]} cannot change once the invitations are out. {_cure(turn)}")


def _follow_dates(turn: Turn) -> bool:
    dates = list(zip(turn.games.slots, turn.settings.games.calendar(), strict=True))
    edited = [(slot, date) for slot, date in dates if slot.configured != date.when]
    moved = any(slot.due != date.when for slot, date in edited)
    for slot, date in edited:
        _edit(turn, slot, date)
    for (earlier, first), (later, second) in pairwise(each for each in dates if not each[0].done):
        if later.due < earlier.due:
            raise SettingsError(
                f"{second.key} ({_said(turn, later)}) would come before "
                f"{first.key} ({_said(turn, earlier)}), since the calendar has been postponed. "
                "Give both their new dates."
            )
    return moved


def _edit(turn: Turn, slot: Slot, date: Date) -> None:
    if date.when != slot.due:
        if slot.done or turn.games.phase == Phase.OVER:
            raise SettingsError(f"{date.key} ({_said(turn, slot)}) is past, and cannot change. {_cure(turn)}")
        read = turn.session.scalar(select(func.max(MailboxState.read)))
        if read and date.when < min(read, turn.now):
            raise SettingsError(
                f"{date.key} cannot be moved into the past. Give a time that is still to come."
            )
    slot.configured = slot.due = date.when


def _cure(turn: Turn) -> str:
    return (
        "To begin new games, give them a new games.id." if turn.games.phase == Phase.OVER else "Put it back."
    )


def _said(turn: Turn, slot: Slot) -> str:
    due = turn.local(slot.due)
    return f"{due.day} {due:%B, %H:%M}"
