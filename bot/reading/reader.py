"""The stages of reading, in their order."""

from dataclasses import replace

from bot.mailtext import Fault, Machine, Opened, open_mail, open_text, subjects
from bot.mailtext.limits import LONGEST_TYPED
from bot.mailtext.typed import text_of_lines
from bot.reading.courtesy import answer_of, says_nothing
from bot.reading.layout import read_lines
from bot.reading.notes import Notes
from bot.reading.problems import problem
from bot.reading.reading import MailKind, Reading, Situation
from bot.reading.terms import Tokens, has
from bot.reading.weighing import weigh
from bot.reading.words import words_of
from bot.rules.rulebook import Rulebook

_TALK = ("question", "doubt", "past", "denial", "retract", "action", "withdraw")
_NOTHING_KNOWN = Situation()


def read_text(text: str, rulebook: Rulebook, situation: Situation = _NOTHING_KNOWN) -> Reading:
    return read(open_text(text), rulebook, situation)


def read_mail(raw: bytes, rulebook: Rulebook, situation: Situation = _NOTHING_KNOWN) -> Reading:
    return read(open_mail(raw), rulebook, situation)


def read(mail: Opened, rulebook: Rulebook, situation: Situation) -> Reading:
    envelope = mail.envelope
    if mail.fault:
        reading = Reading(envelope, MailKind.UNKNOWN, problems=(problem(mail.fault, None, mail.detail),))
    elif envelope.machine in (Machine.BOUNCE, Machine.OTHER):
        reading = Reading(envelope, MailKind.AUTOMATIC)
    else:
        reading = _read_persons(mail, rulebook, situation)
    if envelope.machine:
        reading = replace(reading, kind=MailKind.AUTOMATIC, answer=None, problems=())
    ours = subjects.is_ours(envelope.subject, situation.subject)
    return replace(reading, envelope=envelope, our_subject=ours, whole_text=mail.text)


def _read_persons(mail: Opened, rulebook: Rulebook, situation: Situation) -> Reading:
    body, lines = _read_body(mail, rulebook, situation)
    if body.kind is not MailKind.UNKNOWN or body.problems:
        return body
    prefixes = subjects.prefixes(mail.envelope.subject)
    # A reply's subject may be left from an earlier order.
    if mail.envelope.subject and (not prefixes or (prefixes == {"reply"} and says_nothing(lines))):
        remainder = subjects.remainder(mail.envelope.subject, situation.subject)
        subject = read_text(remainder, rulebook)
        # A title such as "Chariot Racing" names no chariot.
        if ":" not in remainder and subject.fields.keys() & {"driver", "chariot"}:
            subject = body
        # Above a question or a complaint, "Sabotage the reds" is only the topic.
        topical = any(has(line, *_TALK) for line in lines)
        ordered = (subject.orders or subject.name or subject.kind is MailKind.DIRTY) and not topical
        if ordered or subject.kind in (MailKind.STATUS, MailKind.HELP):
            return replace(subject, text=body.text)
    if says_nothing(lines) and mail.attachment:
        return replace(body, problems=(problem(Fault.NO_TEXT, None, mail.attachment),))
    return body


def _read_body(mail: Opened, rulebook: Rulebook, situation: Situation) -> tuple[Reading, list[Tokens]]:
    lines = mail.lines(situation.own_mails)
    text = text_of_lines(lines)
    if len(text) > LONGEST_TYPED:
        too_long = problem(Fault.TEXT_TOO_LONG, None, LONGEST_TYPED)
        return Reading(mail.envelope, MailKind.UNKNOWN, problems=(too_long,), text=text), []
    notes = Notes(rulebook, words_of(rulebook.name))
    typed = read_lines(lines, notes)
    read = weigh(notes)
    writer = f"{mail.envelope.sender} {mail.writer}"
    answer = answer_of(typed, writer) if read.kind is MailKind.UNKNOWN and not read.orders else None
    return replace(read, answer=None if answer and read.problems else answer, text=text), typed
