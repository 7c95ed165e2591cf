"""The cycle: read the mailbox, advance, send, write the site."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta

from sqlalchemy.exc import OperationalError

from bot import inbox, site
from bot.games.calendar.steps import advance
from bot.games.context import Context
from bot.games.entries.reminders import remind
from bot.games.mail.queue import tell_editors
from bot.games.views.status import mailbox_state
from bot.mailtext import LARGEST_MAIL
from bot.notices.editors import Outage, StepFailed
from bot.outbox import Outbox
from bot.service.following import SettingsFollower
from bot.transport.login import ServerError
from bot.transport.mailbox import Mailbox, Position
from bot.transport.smtp import SmtpSender

TELL_OF_OUTAGE_AFTER = timedelta(minutes=30)

log = logging.getLogger("ludi")


class Service:
    """One thread does all the work, so a restart, a laptop that slept and cron all take the same path."""

    def __init__(
        self, context: Context, mailbox: Mailbox | None = None, smtp: SmtpSender | None = None
    ) -> None:
        self.context = context
        self.mailbox = mailbox or Mailbox(context.settings.imap)
        self.outbox = Outbox(context, smtp or SmtpSender(context.settings.smtp))
        self.next_due: datetime | None = None
        self.stopping = False
        self.read_until: datetime | None = None  # when this cycle's complete read began
        self._stuck: set[str] = set()
        self.follower = SettingsFollower(context)
        self._connected_with = context.settings

    def cycle(self) -> bool:
        """Whether the mailbox was read and everything due was sent."""
        self.read_until, self._stuck = None, set()
        try:
            self._attempt(self._follow_settings)
            done = [self._attempt(self._read), self._attempt(self._send)]
            if not self.stopping:
                self._attempt(lambda: site.keep_up(self.context))
        except OperationalError as error:
            self.read_until = None
            log.error(
                "The registry cannot be written: %s. Nothing is lost; it will be tried again.", error.orig
            )
            return False
        return all(done) and not self._stuck

    def _follow_settings(self) -> None:
        self.follower.follow()
        settings, before = self.context.settings, self._connected_with
        if settings.imap != before.imap:
            self.mailbox.close()
            self.mailbox = Mailbox(settings.imap)
        if settings.smtp != before.smtp:
            self.outbox.smtp = SmtpSender(settings.smtp)
        self._connected_with = settings

    def _attempt(self, work: Callable[[], None]) -> bool:
        try:
            work()
        except ServerError as error:
            log.error("%s", error)
        except OperationalError:
            raise
        except Exception as error:
            fault = inbox.describe(error)
            log.error("The games cannot go on: %s", fault)
            with self.context.turn() as turn:
                if turn.first_time("fault", fault):
                    tell_editors(turn, StepFailed(fault))
        else:
            return True
        return False

    def _read(self) -> None:
        """Mails and slots are applied in one order of time."""
        with self.context.turn() as turn:
            began = turn.now
            since = turn.slot("invitations").due
            positions = {
                folder: Position(*reached) for folder, reached in mailbox_state(turn).positions.items()
            }
        self.next_due = advance(self.context, None)
        try:
            for mail in self.mailbox.new_mail(positions, since, LARGEST_MAIL):
                if self.stopping:
                    return
                if self.next_due and self.next_due <= min(mail.arrived, began):
                    self.next_due = advance(self.context, min(mail.arrived, began))
                if self.next_due and self.next_due <= min(mail.arrived, self.context.clock()):
                    # The slot fell due during this read, and this mail belongs after it.
                    self._read()
                    return
                inbox.receive(self.context, mail)
        except ServerError as error:
            self._note_outage(error)
            raise
        with self.context.turn() as turn:
            turn.session.add(row := mailbox_state(turn))
            row.positions = {folder: list(position) for folder, position in positions.items()}
            row.read, row.failing_since, row.error = began, None, None
        self.follower.mailbox_reached()
        self.next_due = advance(self.context, began)
        self.read_until = began
        with self.context.turn() as turn:
            remind(turn)

    def _note_outage(self, error: ServerError) -> None:
        with self.context.turn() as turn:
            turn.session.add(row := mailbox_state(turn))
            row.failing_since, row.error = row.failing_since or turn.now, str(error)
            if turn.now - row.failing_since >= TELL_OF_OUTAGE_AFTER and turn.first_time(
                "outage", row.failing_since
            ):
                tell_editors(turn, Outage(turn.local(row.failing_since), row.error))

    def _send(self) -> None:
        # A mail that goes out late can move the calendar, and that move is announced in further mail.
        while self.outbox.send(self._stuck, lambda: self.stopping):
            self.next_due = advance(self.context, self.read_until)
