"""The bot's own folder in the mailbox. It holds short texts, which only the bot's login can put there."""

import quopri
from collections.abc import Iterator
from contextlib import contextmanager
from email import message_from_bytes

from imapclient.exceptions import IMAPClientError

from bot.transport.failures import said
from bot.transport.imap import FAULTS
from bot.transport.mailbox import Mailbox, Position, end_of

FOLDER = "ludi-marks"
_LARGEST = 100_000
# A server adds these to what is delivered, as mail to ludi+ludi-marks@ may be.
_OF_DELIVERED_MAIL = ("received", "return-path", "delivered-to")


class MarksError(Exception):
    """The server works, but refuses this folder."""


class MarkFolder:
    def __init__(self, mailbox: Mailbox) -> None:
        self._mailbox = mailbox

    def read(self, known: Position | None) -> tuple[list[str], Position | None]:
        """The texts past a position, and the new position."""
        with self._errors():
            folder, client = self._find(), self._mailbox.connection()
            if folder is None or known == end_of(client.folder_status(folder, ["UIDVALIDITY", "UIDNEXT"])):
                return [], known
            client, (validity, _) = self._mailbox.select(folder)
            last = known.last_uid if known and known.validity == validity else 0
            uids = [uid for uid in client.search(["UID", f"{last + 1}:*"]) if uid > last]
            found = client.fetch(uids, [f"BODY.PEEK[]<0.{_LARGEST}>"])
            raws = [found.get(uid, {}).get(b"BODY[]<0>") for uid in sorted(uids)]
            if None in raws:
                raise MarksError("the server lists a mark, but hands over nothing")
            return [text for raw in raws if (text := _text_of(raw))], Position(validity, max([last, *uids]))

    def write(self, sender: str, text: str) -> None:
        head = f"From: {sender}\nSubject: A mark of ludi's; please leave it here\nContent-Type: text/plain\n"
        body = quopri.encodestring(text.encode()).decode()
        raw = f"{head}Content-Transfer-Encoding: quoted-printable\n\n{body}\n".replace("\n", "\r\n")
        with self._errors():
            self._mailbox.connection().append(self._find() or self._create(), raw.encode(), flags=[b"\\Seen"])

    def _find(self) -> str | None:
        listed = self._mailbox.connection().list_folders(pattern=f"*{FOLDER}")
        return min((str(name) for _, _, name in listed), key=len, default=None)

    def _create(self) -> str:
        client = self._mailbox.connection()
        # Some servers keep every folder below the inbox.
        personal = client.namespace().personal if client.has_capability("NAMESPACE") else None
        client.create_folder(folder := f"{personal[0][0] if personal else ''}{FOLDER}")
        return folder

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except FAULTS as error:
            if type(error) is IMAPClientError:
                raise MarksError(said("", str(error))) from None
            raise self._mailbox.give_up(error) from None


def _text_of(raw: bytes) -> str | None:
    mail = message_from_bytes(raw)
    body = mail.get_payload(decode=True)
    delivered = any(name in mail for name in _OF_DELIVERED_MAIL)
    return body.decode(errors="replace") if isinstance(body, bytes) and not delivered else None
