"""The cycle: read the mailbox, advance, send, write the site."""

import logging
from collections.abc import Callable
from contextlib import closing
from datetime import datetime

from sqlalchemy.exc import OperationalError

from bot import inbox, site
from bot.games.calendar.steps import advance
from bot.games.context import Context
from bot.games.restoring import replay, stops
from bot.games.rounds import line_ups
from bot.games.trouble import incidents, telling
from bot.games.views.status import mailbox_state
from bot.notices.troubles import LongOverdue, Stop
from bot.outbox import Outbox, Pass
from bot.service import beacon
from bot.service.following import SettingsFollower
from bot.service.guarding import Guard
from bot.service.logins import Logins
from bot.service.reading import Read
from bot.transport.failures import ServerError
from bot.transport.mailbox import Mailbox
from bot.transport.marks import MarkFolder
from bot.transport.smtp import SmtpSender

_STOPPED = "The bot has stopped, and waits for an editor. `ludi overview` says why."

log = logging.getLogger("ludi")


class Service:
    """One thread does all the work, so a restart, a laptop that slept and cron all take the same path."""

    def __init__(
        self,
        context: Context,
        mailbox: Mailbox | None = None,
        smtp: SmtpSender | None = None,
        marks: MarkFolder | None = None,
    ) -> None:
        self.context = context
        self.mailbox = mailbox or Mailbox(context.settings.imap)
        self.outbox = Outbox(context, smtp or SmtpSender(context.settings.smtp))
        self.next_due: datetime | None = None
        self.stopping = False
        self.read_until: datetime | None = None  # all mail up to then has been handled, in this cycle
        self._fault: str | None = None  # of the bot's own, in this cycle
        self._logins = Logins(context)
        self._paused, self._signed = False, True
        self._reached = False  # the mailbox, in this cycle
        self.guard = Guard(context, marks or MarkFolder(self.mailbox))
        self.follower = SettingsFollower(context)
        self._connected_with = context.settings

    def cycle(self) -> bool:
        """Whether it could read, send and take each step that was due."""
        self.read_until = self._fault = None
        self._reached = False
        try:
            self._attempt(self._follow_settings)
            done = [self._attempt(self._read)]
            self._paused = self._is_paused()
            done.append(self._attempt(self._send))
            self.next_due = self.next_due or beacon.signature_due(self.context)
            self._attempt(self._keep_up_the_site)
            if done[0] and not self._fault:
                with self.context.turn() as turn:
                    incidents.clear(turn, incidents.STEP)
        except OperationalError as error:
            self.read_until = None
            log.error(
                "The registry cannot be written: %s. Nothing is lost; it will be tried again.", error.orig
            )
            return False
        return all(done) and self._signed and not self._fault

    def resume(self, editor: str, *, alone: bool) -> Stop | None:
        """Returns what stops the bot afterwards. Unless it is `alone`, the running bot does the replay."""
        self.guard.compare_with_backup()
        self._attempt(self.guard.compare_with_mailbox)
        with self.context.turn() as turn:
            replay.resume(turn, editor)
            replaying = replay.expected(turn) is not None
        if alone and replaying:
            self._attempt(self._read)
        return self._stop()

    def _follow_settings(self) -> None:
        self.follower.follow()
        settings, before = self.context.settings, self._connected_with
        if settings.imap != before.imap:
            self.mailbox.close()
            self.mailbox = Mailbox(settings.imap)
            self.guard = Guard(self.context, MarkFolder(self.mailbox))
        if settings.smtp != before.smtp:
            self.outbox.smtp = SmtpSender(settings.smtp)
        self._connected_with = settings

    def _attempt(self, work: Callable[[], bool | None]) -> bool:
        try:
            return work() is not False
        except ServerError as error:
            log.error("%s", error)
        except OperationalError:
            raise
        except Exception as error:
            self._fault = inbox.describe(error)
            log.error("The games cannot go on: %s", self._fault)
            with self.context.turn() as turn:
                incidents.note(turn, incidents.STEP, self._fault)
        return False

    def _read(self) -> bool:
        self.guard.compare_with_backup()
        try:
            with self._logins.to("imap"):
                self.guard.compare_with_mailbox()
                self._reached = True
                read = self._read_unless_stopped()
        except ServerError as error:
            self._reached = False
            self._note_mailbox(str(error))
            raise
        self._note_mailbox(None)
        self.follower.mailbox_reached()
        self.next_due = read.next_due if read else None
        self.read_until = read.until if read and not read.holds_up_a_step else None
        return self.read_until is not None

    def _read_unless_stopped(self) -> Read | None:
        if isinstance(stop := self._stop(), LongOverdue):
            Read(self.context, self.mailbox).commands_only()
            stop = self._stop()
        if stop:
            log.warning(_STOPPED)
            return None
        self._signed = beacon.fetch_signature(self.context)
        try:
            while not (read := Read(self.context, self.mailbox)).run(lambda: self.stopping):
                pass
        except replay.NotReproducedError as error:
            with self.context.turn() as turn:
                incidents.note(turn, incidents.REPLAY, str(error))
            log.warning(_STOPPED)
            return None
        return read

    def _stop(self) -> Stop | None:
        with self.context.turn() as turn:
            return stops.stop(turn)

    def _is_paused(self) -> bool:
        """Stopped, or not yet through the marks that it lacks."""
        with self.context.turn() as turn:
            return bool(stops.stop(turn) or replay.expected(turn))

    def _note_mailbox(self, error: str | None) -> None:
        with self.context.turn() as turn:
            turn.session.add(row := mailbox_state(turn))
            row.failing_since, row.error = (row.failing_since or turn.now) if error else None, error

    def _send(self) -> bool:
        """Alarms go first, and a briefing last, once it is known how the step's own mail has fared."""
        this = Pass(only_editors=self._paused)
        self._prepare(this)
        try:
            with self._logins.to("smtp"), closing(self.outbox.smtp):
                while self.outbox.send(this, lambda: self.stopping) or self._brief(this):
                    # A mail that goes out late can move the calendar, which is announced in further mail.
                    if not (self._fault or this.only_editors):
                        self._attempt(self._advance)
                    self._prepare(this)
        except ServerError:
            self._prepare(this)
            raise
        if self._reached and not this.only_editors:
            self.guard.note_delivery()
        return not this.put_off

    def _advance(self) -> None:
        self.next_due = advance(self.context, self.read_until)

    def _prepare(self, this: Pass) -> None:
        if not this.only_editors:
            with self.context.turn() as turn:
                line_ups.keep_fresh(turn)
            self.guard.secure(reachable=self._reached)
        with self.context.turn() as turn:
            telling.raise_alarms(turn)

    def _brief(self, this: Pass) -> bool:
        with self.context.turn() as turn:
            return not (self.stopping or this.blamed or this.only_editors) and telling.brief(turn)

    def _keep_up_the_site(self) -> None:
        if not (self.stopping or self._paused) and site.keep_up(self.context):
            self._send()
