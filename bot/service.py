"""The cycle (read, advance, send), and what wakes it."""

import logging
import queue
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from apscheduler.schedulers.background import BackgroundScheduler
from filelock import FileLock, Timeout
from sqlalchemy.exc import OperationalError

from bot import config, inbox, site
from bot.games.adopt import adopt
from bot.games.circus import Circus, RefusalError
from bot.games.letters import tell_editors
from bot.games.status import reader
from bot.games.steps import advance
from bot.outbox import Outbox
from bot.reading import LARGEST_MAIL
from bot.transport.login import ServerError
from bot.transport.mailbox import Mailbox, Position
from bot.transport.post import Post
from bot.transport.watcher import Watcher

LONGEST_RETRY_SECONDS = 300
TELL_OF_OUTAGE_AFTER = timedelta(minutes=30)

log = logging.getLogger("ludi")


class Service:
    """One thread does all the work, so a restart, a laptop that slept and cron all take the same path."""

    def __init__(self, circus: Circus, mailbox: Mailbox | None = None, post: Post | None = None) -> None:
        self.circus = circus
        self.mailbox = mailbox or Mailbox(circus.settings.imap)
        self.outbox = Outbox(circus, post or Post(circus.settings.smtp))
        self.next_due: datetime | None = None
        self.stopping = False
        # Unlike an Event, this queue may be rung from a signal handler.
        self._bell: queue.SimpleQueue[None] = queue.SimpleQueue()
        self._read_until: datetime | None = None
        self._stuck: set[str] = set()
        adopt(circus, circus.settings)

    def cycle(self) -> bool:
        """Whether the mailbox was read and everything due was sent."""
        self._read_until, self._stuck = None, set()
        try:
            done = [self._attempt(self._read), self._attempt(self._send)]
            if not self.stopping:
                self._attempt(lambda: site.keep_up(self.circus))
        except OperationalError as error:
            self._read_until = None
            log.error(
                "The registry cannot be written: %s. Nothing is lost; it will be tried again.", error.orig
            )
            return False
        return all(done) and not self._stuck

    def serve(self, settings_file: Path | None = None) -> None:
        scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        scheduler.start()
        watcher = Watcher(self.circus.settings.imap, self.ring)
        watcher.start()
        failures = 0
        try:
            while not self.stopping:
                failures = 0 if self.cycle() else failures + 1
                now = self.circus.clock()
                alarms = {"poll": now + timedelta(seconds=self._pause(failures))}
                if self.next_due and (self.next_due > now or self._read_until):
                    alarms["slot"] = self.next_due
                for name, moment in alarms.items():
                    scheduler.add_job(self.ring, "date", run_date=moment, id=name, replace_existing=True)
                self._sleep()
        finally:
            watcher.stop()
            scheduler.shutdown(wait=False)
            self.mailbox.close()

    def ring(self) -> None:
        self._bell.put(None)

    def stop(self) -> None:
        self.stopping = True
        self.ring()

    def _pause(self, failures: int) -> float:
        poll = self.circus.settings.mail.poll_seconds
        back_off = min(1 << min(failures, 10), LONGEST_RETRY_SECONDS) if failures else poll
        # Trouble with sending is no reason to read less often.
        return min(back_off, poll) if self._read_until else back_off

    def _sleep(self) -> None:
        """The scheduler's own wait notices neither a suspended machine nor a clock that is set."""
        offset = time.time() - time.monotonic()
        while abs(time.time() - time.monotonic() - offset) < 2:
            with suppress(queue.Empty):
                self._bell.get(timeout=1)
                break
        while not self._bell.empty():
            self._bell.get()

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
            with self.circus.turn() as turn:
                if turn.first_time("fault", fault):
                    tell_editors(turn, "fault", error=fault)
        else:
            return True
        return False

    def _read(self) -> None:
        """Mails and slots are applied in one order of time."""
        with self.circus.turn() as turn:
            began = turn.now
            since = turn.slot("invitations").due
            positions = {folder: Position(*reached) for folder, reached in reader(turn).positions.items()}
        self.next_due = advance(self.circus, None)
        try:
            for mail in self.mailbox.new_mail(positions, since, LARGEST_MAIL):
                if self.stopping:
                    return
                if self.next_due and self.next_due <= min(mail.arrived, began):
                    self.next_due = advance(self.circus, min(mail.arrived, began))
                if self.next_due and self.next_due <= min(mail.arrived, self.circus.clock()):
                    # The slot fell due during this read, and this mail belongs after it.
                    self._read()
                    return
                inbox.receive(self.circus, mail)
        except ServerError as error:
            self._note_outage(error)
            raise
        with self.circus.turn() as turn:
            row = reader(turn)
            row.positions = {folder: list(position) for folder, position in positions.items()}
            row.read, row.failing_since, row.error = began, None, None
        self.next_due = advance(self.circus, began)
        self._read_until = began

    def _note_outage(self, error: ServerError) -> None:
        with self.circus.turn() as turn:
            row = reader(turn)
            row.failing_since, row.error = row.failing_since or turn.now, str(error)
            if turn.now - row.failing_since >= TELL_OF_OUTAGE_AFTER and turn.first_time(
                "outage", row.failing_since
            ):
                tell_editors(turn, "outage", since=turn.local(row.failing_since), error=row.error)

    def _send(self) -> None:
        # Sending opens windows, and a window that opens late moves the calendar, which is news again.
        while self.outbox.send(self._stuck, lambda: self.stopping):
            self.next_due = advance(self.circus, self._read_until)


@contextmanager
def only_one(settings: config.Settings) -> Iterator[None]:
    """The lock goes with the process, however that ends."""
    database = settings.storage.database.resolve()
    database.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(f"{database}.lock", mode=0o600).acquire(timeout=0)
    except Timeout:
        raise RefusalError(f"Another `ludi run` is already using {database}. Stop that one first.") from None
    with lock:
        yield
