"""Holding the registry against the marks in the mailbox, and making marks and backups before mail goes."""

import hashlib
import logging
import sqlite3

from sqlalchemy import func, select

from bot.games.context import Context, Turn
from bot.games.editor.acts import latest_arrival
from bot.games.restoring import marks, replay, stops
from bot.games.trouble import incidents
from bot.games.views.status import mailbox_state
from bot.registry import backups
from bot.registry.models import Audience, Identity, Mark, MarkState, Outgoing, Sending
from bot.transport.failures import ServerError, Whose
from bot.transport.mailbox import Position
from bot.transport.marks import FOLDER, MarkFolder, MarksError

_COUNT = select(func.count(Mark.id))
_LATEST = select(Mark).order_by(Mark.id.desc()).limit(1)

log = logging.getLogger("ludi")


class Guard:
    def __init__(self, context: Context, folder: MarkFolder) -> None:
        self._context, self._folder = context, folder
        self._known: Position | None = None
        self._compared = False  # and found not to be behind, so that only a new mark can change that
        self._saved: int | None = None  # how many marks the newest backup holds
        self._unreadable = False

    def compare_with_backup(self) -> None:
        if self._saved is None:
            with self._context.turn() as turn:
                turn.session.add_all(stops.lacking_from_backup(turn))
            newest = backups.newest(self._context.settings.storage.database)
            self._saved = len(backups.marks_in(newest)) if newest else 0

    def compare_with_mailbox(self) -> None:
        """Raises ServerError if the mailbox cannot be reached."""
        if not self._compared:
            with self._context.turn() as turn:
                self._known = _position(turn)
        try:
            texts, reached = self._folder.read(self._known)
        except MarksError as error:
            self._unreadable = True
            return self._note(incidents.MARKS, error)
        self._unreadable = False
        if self._compared and reached == self._known:
            return None
        with self._context.turn() as turn:
            marks.take_in(turn, texts)
            if reached:
                turn.session.add(state := mailbox_state(turn))
                state.positions = {**state.positions, FOLDER: list(reached)}
            if going_on := not (stops.stop(turn) or replay.expected(turn)):
                _take_over(turn)
        self._known, self._compared = reached, going_on
        return None

    def secure(self, *, reachable: bool) -> None:
        """Before mail is sent. What fails here is trouble, but stops nothing."""
        with self._context.turn() as turn:
            count, failing = turn.run(_COUNT).scalar_one(), incidents.of(turn, incidents.MARKS)
            new = [(mark.id, marks.signed(turn, mark.body)) for mark in marks.in_state(turn, MarkState.NEW)]
        if count != self._saved and save_backup(self._context):
            self._saved = count
        for number, text in new if reachable else ():
            if not self._write(text):
                return
            with self._context.turn() as turn:
                turn.session.get_one(Mark, number).state = MarkState.WRITTEN
        if failing and reachable and not self._unreadable:
            with self._context.turn() as turn:
                incidents.clear(turn, incidents.MARKS)

    def note_delivery(self) -> None:
        """Once the mail about the latest mark has gone, so that a restored copy does not send it again."""
        with self._context.turn() as turn:
            latest = turn.session.scalar(_LATEST)
            if not latest or latest.delivered or latest.state != MarkState.WRITTEN or _is_still_to_send(turn):
                return
            text = marks.signed(turn, {"delivered": latest.name})
        if self._write(text):
            with self._context.turn() as turn:
                turn.session.get_one(Mark, latest.id).delivered = True
            save_backup(self._context, replacing=True)

    def _write(self, text: str) -> bool:
        try:
            self._folder.write(self._context.settings.mail.address, text)
        except (MarksError, ServerError) as error:
            self._note(incidents.MARKS, error)
            return False
        return True

    def _note(self, key: str, error: Exception) -> None:
        log.warning("Marks cannot be kept: %s", error)
        with self._context.turn() as turn:
            incidents.note(turn, key, str(error))


def save_backup(context: Context, *, replacing: bool = False) -> bool:
    """None is made during a replay: it would pass for whole, and push out a backup that is."""
    with context.turn() as turn:
        if replay.expected(turn):
            return False
    failure = None
    try:
        backups.save(context.settings.storage.database, replacing=replacing)
    except (OSError, sqlite3.Error) as error:
        log.warning("No backup can be made: %s", failure := str(error))
    with context.turn() as turn:
        incidents.note(turn, incidents.BACKUP, failure) if failure else incidents.clear(
            turn, incidents.BACKUP
        )
    return failure is None


def lacking(context: Context, folder: MarkFolder | None) -> list[Mark]:
    """For a command: the marks that the registry is known to lack. Nothing is stored."""
    with context.turn() as turn:
        found, known = (
            [*marks.in_state(turn, MarkState.MISSING), *stops.lacking_from_backup(turn)],
            _position(turn),
        )
    if found or folder is None:
        return found
    try:
        texts = folder.read(known)[0]
    except (MarksError, ServerError):
        return []
    with context.turn() as turn:
        return marks.unknown(turn, texts)


def _position(turn: Turn) -> Position | None:
    known = mailbox_state(turn).positions.get(FOLDER)
    return Position(*known) if known else None


def _take_over(turn: Turn) -> None:
    """A registry that finds itself in a new place says so, and thereby stops the copy in the old one."""
    where = f"{turn.context.surroundings.machine()} {turn.settings.storage.database.resolve()}"
    identity, place = turn.session.scalars(select(Identity)).one(), hashlib.sha256(where.encode()).hexdigest()
    if identity.place not in (None, place):
        name = turn.token(f"takeover {place} {turn.now}").lower()
        marks.leave(turn, "takeover", f"takeover {name}", latest_arrival(turn))
    identity.place = place


def _is_still_to_send(turn: Turn) -> bool:
    """Mail that one recipient puts off does not count, unless that is the list."""
    queued = turn.session.execute(
        select(Outgoing.audience, Outgoing.recipient, Outgoing.whose).filter_by(state=Sending.QUEUED)
    ).all()
    put_off = {
        mail.recipient for mail in queued if mail.whose == Whose.RECIPIENT and mail.audience != Audience.LIST
    }
    return any(mail.recipient not in put_off for mail in queued)
