"""Reading the bot's mailbox, and leaving it exactly as it was."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientError, LoginError
from imapclient.imapclient import JUNK

from bot.config import Server
from bot.transport import login

FAULTS = (OSError, IMAPClientError, UnicodeError)
_BATCH_MAILS = 100
_BATCH_BYTES = 2_000_000


class Position(NamedTuple):
    """How far a folder has been read."""

    validity: int
    last_uid: int


@dataclass(frozen=True)
class Mail:
    arrived: datetime
    raw: bytes
    whole: bool = True  # of a mail that is too large, only the header is fetched


class _Listed(NamedTuple):
    arrived: datetime
    folder: str
    validity: int
    uid: int
    size: int


def connect(server: Server) -> IMAPClient:
    context = None if server.security == "none" else login.tls_context(server, "imap")
    password = login.secret(server, "imap")
    tls = server.security == "tls"
    client = IMAPClient(
        server.host, server.port, ssl=tls, ssl_context=context, timeout=server.timeout_seconds
    )
    client.normalise_times = False
    try:
        if server.security == "starttls":
            if not client.has_capability("STARTTLS"):
                raise login.no_starttls(server, "imap")
            client.starttls(context)
        (client.oauth2_login if server.login == "xoauth2" else client.login)(server.username, password)
    except BaseException as error:
        hang_up(client)
        if isinstance(error, LoginError):
            raise login.refused_login(server, "imap") from None
        raise
    return client


def hang_up(client: IMAPClient) -> None:
    """A polite LOGOUT would wait out the timeout on a dead connection."""
    with suppress(*FAULTS):
        client.shutdown()


class Mailbox:
    """Keeps one connection open between reads. Every failure is a ServerError."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._client: IMAPClient | None = None
        self._folders: list[str] = []
        self._open: dict[str, Position] = {}  # the one folder that is open, and where it ended then

    def folders(self) -> list[str]:
        try:
            self._connection().folder_status("INBOX")
        except FAULTS as error:
            raise self._give_up(error) from None
        return self._folders

    def new_mail(self, positions: dict[str, Position], since: datetime, largest: int) -> Iterator[Mail]:
        """All mail past `positions` in order of arrival. At the end, `positions` have moved on."""
        try:
            client = self._connection()
            tried: set[_Listed] = set()
            complete = False
            while not complete:
                listed, reached = self._list(client, positions, since)
                complete = True
                for batch in _batches([each for each in listed if each not in tried], largest):
                    renumbered = self._select(client, batch[0].folder).validity != batch[0].validity
                    bodies = {} if renumbered else _fetch(client, batch, largest)
                    # A mail that has gone may have been moved to the other folder: look again
                    # before anything later than it is handed on.
                    if gone := [each for each in batch if each.uid not in bodies]:
                        tried.update(gone)
                        complete = False
                        break
                    tried.update(batch)
                    for each in batch:
                        yield Mail(each.arrived, bodies.pop(each.uid), each.size <= largest)
            positions.update(reached)
        except FAULTS as error:
            raise self._give_up(error) from None

    def close(self) -> None:
        if self._client:
            hang_up(self._client)
        self._client, self._open = None, {}

    def _give_up(self, error: Exception) -> login.ServerError:
        self.close()
        return login.trouble(self._server, "imap", error)

    def _connection(self) -> IMAPClient:
        if self._client:
            try:
                self._client.noop()
            except FAULTS:
                self.close()
        if not self._client:
            self._client = connect(self._server)
        # Providers make the junk folder when they first need it, so it is looked for each time.
        junk = self._client.find_special_folder(JUNK)
        self._folders = [junk, "INBOX"] if junk else ["INBOX"]
        return self._client

    def _select(self, client: IMAPClient, folder: str) -> Position:
        """A folder stays open, since opening one takes longer the more it holds."""
        if folder in self._open:
            client.noop()
        else:
            self._open = {folder: _end_of(client.select_folder(folder, readonly=True))}
        return self._open[folder]

    def _list(
        self, client: IMAPClient, positions: dict[str, Position], since: datetime
    ) -> tuple[list[_Listed], dict[str, Position]]:
        listed, reached = [], {}
        for folder in self._folders:
            known = positions.get(folder)
            # The junk folder is only asked about, so that the inbox can stay open.
            closed = folder != "INBOX" and folder not in self._open
            if closed and known == _end_of(client.folder_status(folder, ["UIDVALIDITY", "UIDNEXT"])):
                continue
            validity, newest = self._select(client, folder)
            last = known.last_uid if known and known.validity == validity else 0
            uids = _search(client, last, since)
            for first in range(0, len(uids), _BATCH_MAILS):
                found = client.fetch(uids[first : first + _BATCH_MAILS], ["INTERNALDATE", "RFC822.SIZE"])
                listed += [
                    _Listed(
                        facts[b"INTERNALDATE"].astimezone(UTC), folder, validity, uid, facts[b"RFC822.SIZE"]
                    )
                    for uid, facts in found.items()
                    if facts.get(b"INTERNALDATE")
                ]
            reached[folder] = Position(validity, max(last, newest, *uids))
        return sorted(each for each in listed if each.arrived >= since.replace(microsecond=0)), reached


def _end_of(state: dict[bytes, int]) -> Position:
    return Position(state[b"UIDVALIDITY"], state.get(b"UIDNEXT", 0) - 1)


def _search(client: IMAPClient, last: int, since: datetime) -> list[int]:
    # SINCE compares days in the server's own zone, hence the margin. "n:*" always matches the
    # newest mail, even when its UID is below n.
    criteria = ["UID", f"{last + 1}:*", "SINCE", (since - timedelta(days=1)).date()]
    return [uid for uid in client.search(criteria) if uid > last]


def _batches(listed: Sequence[_Listed], largest: int) -> Iterator[list[_Listed]]:
    batch: list[_Listed] = []
    size = 0
    for each in listed:
        size += each.size
        full = len(batch) == _BATCH_MAILS or size > min(_BATCH_BYTES, largest)
        if batch and (full or each.folder != batch[0].folder):
            yield batch
            batch, size = [], each.size
        batch.append(each)
    if batch:
        yield batch


def _fetch(client: IMAPClient, batch: Sequence[_Listed], largest: int) -> dict[int, bytes]:
    part, key = ("BODY.PEEK[]", b"BODY[]")
    if batch[0].size > largest:
        part, key = ("BODY.PEEK[HEADER]<0.65536>", b"BODY[HEADER]<0>")
    found = client.fetch([each.uid for each in batch], [part])
    return {uid: parts[key] for uid, parts in found.items() if parts.get(key) is not None}
