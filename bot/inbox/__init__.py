"""Is this mail new, from a person, and from whom? One transaction logs it, applies it and answers it."""

import hashlib
import logging
import re
import traceback
from pathlib import Path

from sqlalchemy import bindparam, select
from sqlalchemy.exc import OperationalError

from bot.games.context import Context, RefusalError, Turn
from bot.games.mail.queue import tell_editors
from bot.games.orders import OrderTime
from bot.inbox import automatic, editors, people
from bot.inbox.incoming import Incoming
from bot.notices.editors import MailSetAside
from bot.notices.log import SetAside
from bot.reading import LARGEST_MAIL, Code, Envelope, MailKind, Reading, read_envelope, read_mail
from bot.registry.models import LogLine
from bot.rules.rulebook import Problem
from bot.transport.mailbox import Mail

_SEEN = select(LogLine.id).where(LogLine.fingerprint == bindparam("fingerprint"))

log = logging.getLogger("ludi")


def receive(context: Context, mail: Mail) -> None:
    try:
        with context.turn() as turn:
            reading = _read(turn, mail)
            if line := _log_if_new(turn, mail, reading.envelope):
                _handle(line, Incoming(turn, reading, OrderTime.at(turn, line)))
                log.info("Mail %d: %s", line.id, line.what)
    except OperationalError:
        raise
    except Exception as error:
        _set_aside(context, mail, describe(error))


def try_again(context: Context, number: int) -> None:
    """A mail that was set aside keeps its place in time, and so takes effect as a held order does."""
    with context.turn() as turn:
        line = turn.session.get(LogLine, number)
        if line is None or line.raw is None:
            raise RefusalError(
                f"No mail with the number {number} is set aside. `ludi log` shows the numbers."
            )
        if line.games_id != turn.games.id:
            raise RefusalError(f'That mail came during the games "{line.games_id}", which are over.')
        reading = _read(turn, Mail(line.at, line.raw, line.facts["whole"]))
        _handle(line, Incoming(turn, reading, OrderTime(line.facts["stamp"], line.facts["next_round"])))
        line.raw = None


def describe(error: Exception) -> str:
    """The kind of error and its place. Its message is left out, as it may quote a secret order."""
    frames = traceback.extract_tb(error.__traceback__)
    place = [frames[0], *(each for each in frames if {"bot", "templates"} & set(Path(each.filename).parts))][
        -1
    ]
    return f"{type(error).__name__} in {Path(place.filename).name}, line {place.lineno}"


def _read(turn: Turn, mail: Mail) -> Reading:
    if mail.whole:
        return read_mail(mail.raw, turn.book, turn.games.subject)
    header = read_mail(mail.raw + b"\r\n\r\n", turn.book, turn.games.subject)
    too_large = Problem(Code.TOO_LARGE, None, str(LARGEST_MAIL // 1_000_000))
    return Reading(header.envelope, MailKind.UNKNOWN, problems=(too_large,), our_subject=header.our_subject)


def _handle(line: LogLine, incoming: Incoming) -> None:
    automatic.replace_exposed_secrets(incoming)
    line.what = (automatic.sort_out(incoming) or editors.answer(incoming) or people.answer(incoming)).code
    line.facts = {"capped": True} if incoming.capped else {}


def _log_if_new(turn: Turn, mail: Mail, envelope: Envelope) -> LogLine | None:
    fingerprint = _fingerprint(mail, envelope)
    if turn.session.scalar(_SEEN, {"fingerprint": fingerprint}):
        return None
    line = LogLine(
        games_id=turn.games.id, at=mail.arrived, who=envelope.sender, what="", fingerprint=fingerprint
    )
    turn.session.add(line)
    turn.session.flush()
    return line


def _fingerprint(mail: Mail, envelope: Envelope) -> str:
    """The same for a mail that is renumbered, moved or delivered twice, whatever headers servers add."""
    blank_line = re.search(rb"\n\r?\n", mail.raw)
    arrived = None if envelope.message_id or envelope.date else mail.arrived.timestamp()
    named = (envelope.message_id, envelope.sender, envelope.date, envelope.subject, envelope.in_reply_to)
    digest = hashlib.sha256(ascii((*named, str(envelope.machine), arrived)).encode())
    digest.update(memoryview(mail.raw)[blank_line.end() if blank_line else 0 :])
    return digest.hexdigest()


def _set_aside(context: Context, mail: Mail, error: str) -> None:
    with context.turn() as turn:
        if line := _log_if_new(turn, mail, read_envelope(mail.raw)):
            given = OrderTime.at(turn, line)
            line.what, line.raw = SetAside.code, mail.raw
            line.facts = {
                "error": error,
                "whole": mail.whole,
                "stamp": given.stamp,
                "next_round": given.next_round,
            }
            log.error("Mail %d is set aside: %s", line.id, error)
            if turn.first_time("set aside", error, turn.local(turn.now).date()):
                tell_editors(turn, MailSetAside(line.id, line.who, error))
