"""Is this mail new, from a person, and from whom? One transaction logs it, applies it and answers it."""

import hashlib
import logging
import re
import traceback
from pathlib import Path

from sqlalchemy import bindparam, select
from sqlalchemy.exc import OperationalError

from bot.games.circus import Circus, RefusalError, Turn
from bot.games.letters import tell_editors
from bot.games.orders import Given
from bot.inbox import editors, machines, people
from bot.inbox.incoming import Incoming, Outcome
from bot.reading import LARGEST_MAIL, Code, Envelope, Kind, Reading, read_envelope, read_mail
from bot.registry.models import Logged
from bot.rules.rulebook import Problem
from bot.rules.shelf import RULEBOOKS
from bot.transport.mailbox import Mail

_SEEN = select(Logged.id).where(Logged.fingerprint == bindparam("fingerprint"))

log = logging.getLogger("ludi")


def receive(circus: Circus, mail: Mail) -> None:
    try:
        reading = _read(circus, mail)
        with circus.turn() as turn:
            if line := _log_if_new(turn, mail, reading.envelope):
                _handle(line, Incoming(turn, reading, Given.at(turn, line)))
                log.info("Mail %d: %s", line.id, line.what)
    except OperationalError:
        raise
    except Exception as error:
        _set_aside(circus, mail, describe(error))


def try_again(circus: Circus, number: int) -> None:
    """A mail that was set aside keeps its place in time, and so takes effect as a held order does."""
    with circus.turn() as turn:
        line = turn.session.get(Logged, number)
        if line is None or line.raw is None:
            raise RefusalError(
                f"No mail with the number {number} is set aside. `ludi log` shows the numbers."
            )
        if line.games_id != turn.games.id:
            raise RefusalError(f'That mail came during the games "{line.games_id}", which are over.')
        reading = _read(circus, Mail(line.at, line.raw, line.facts["whole"]))
        _handle(line, Incoming(turn, reading, Given(line.facts["stamp"], line.facts["next_round"])))
        line.raw = None


def describe(error: Exception) -> str:
    """The kind of error and its place. Its message is left out, as it may quote a secret order."""
    frames = traceback.extract_tb(error.__traceback__)
    place = [frames[0], *(each for each in frames if {"bot", "templates"} & set(Path(each.filename).parts))][
        -1
    ]
    return f"{type(error).__name__} in {Path(place.filename).name}, line {place.lineno}"


def _read(circus: Circus, mail: Mail) -> Reading:
    games = circus.settings.games
    if mail.whole:
        return read_mail(mail.raw, RULEBOOKS[games.rulebook], games.subject)
    header = read_mail(mail.raw + b"\r\n\r\n", RULEBOOKS[games.rulebook], games.subject)
    too_large = Problem(Code.TOO_LARGE, None, str(LARGEST_MAIL // 1_000_000))
    return Reading(header.envelope, Kind.UNKNOWN, problems=(too_large,), our_subject=header.our_subject)


def _handle(line: Logged, incoming: Incoming) -> None:
    machines.replace_exposed_secrets(incoming)
    line.what = machines.sort_out(incoming) or editors.answer(incoming) or people.answer(incoming)
    line.facts = {"capped": True} if incoming.capped else {}


def _log_if_new(turn: Turn, mail: Mail, envelope: Envelope) -> Logged | None:
    fingerprint = _fingerprint(mail, envelope)
    if turn.session.scalar(_SEEN, {"fingerprint": fingerprint}):
        return None
    line = Logged(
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


def _set_aside(circus: Circus, mail: Mail, error: str) -> None:
    with circus.turn() as turn:
        if line := _log_if_new(turn, mail, read_envelope(mail.raw)):
            given = Given.at(turn, line)
            line.what, line.raw = Outcome.SET_ASIDE, mail.raw
            line.facts = {
                "error": error,
                "whole": mail.whole,
                "stamp": given.stamp,
                "next_round": given.next_round,
            }
            log.error("Mail %d is set aside: %s", line.id, error)
            if turn.first_time("set aside", error, turn.local(turn.now).date()):
                tell_editors(turn, "set_aside", number=line.id, sender=line.who, error=error)
