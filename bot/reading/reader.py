"""The stages of reading, in their order."""

from collections.abc import Sequence
from dataclasses import replace

from bot.reading import parts, subjects
from bot.reading.courtesy import answer_of, says_nothing
from bot.reading.headers import display_name, envelope_of, split_header
from bot.reading.layout import read_lines
from bot.reading.limits import LARGEST_MAIL, LONGEST_TEXT, LONGEST_TYPED
from bot.reading.machines import failed_for_good
from bot.reading.notes import Notes
from bot.reading.problems import Code, Unreadable, problem
from bot.reading.reading import Envelope, Machine, MailKind, Reading
from bot.reading.terms import Tokens, has
from bot.reading.typed import lines_of, text_of_lines
from bot.reading.weighing import weigh
from bot.reading.words import words_of
from bot.rules.rulebook import Rulebook

_TALK = ("question", "doubt", "past", "denial", "retract", "action", "withdraw")


def read_envelope(raw: bytes) -> Envelope:
    return envelope_of(split_header(raw)[0])


def read_text(text: str, rulebook: Rulebook) -> Reading:
    if len(text) > LONGEST_TEXT:
        return Reading(
            Envelope(), MailKind.UNKNOWN, problems=(problem(Code.TEXT_TOO_LONG, None, LONGEST_TEXT),)
        )
    return _read_body(text.replace("\r\n", "\n").replace("\r", "\n"), rulebook)[0]


def read_mail(raw: bytes, rulebook: Rulebook, subject: str = "Maximi Ludi Circensis") -> Reading:
    header, _ = split_header(raw)
    envelope = envelope_of(header)
    try:
        if len(raw) > LARGEST_MAIL:
            raise Unreadable(Code.TOO_LARGE, LARGEST_MAIL // 1_000_000)
        mail = parts.parse(raw)
        if envelope.machine in (Machine.BOUNCE, Machine.OTHER):
            reading = Reading(envelope, MailKind.AUTOMATIC, whole_text=parts.report_of(mail))
        else:
            reading = _read_persons(mail, envelope, display_name(header), rulebook, subject)
    except Unreadable as cause:
        reading = Reading(envelope, MailKind.UNKNOWN, problems=(cause.problem,))
    if envelope.machine is Machine.BOUNCE:
        machine = Machine.BOUNCE if failed_for_good(reading.whole_text) else Machine.OTHER
        envelope = replace(envelope, machine=machine)
        reading = replace(reading, whole_text=f"{reading.whole_text}\n{parts.message_ids(raw)}")
    if envelope.machine:
        reading = replace(reading, kind=MailKind.AUTOMATIC, answer=None, problems=())
    return replace(reading, envelope=envelope, our_subject=subjects.is_ours(envelope.subject, subject))


def _read_persons(mail: parts.Part, envelope: Envelope, name: str, rulebook: Rulebook, ours: str) -> Reading:
    text = parts.text_of(mail)
    body, lines = _read_body(text, rulebook, (envelope.sender, name))
    if body.kind is not MailKind.UNKNOWN or body.problems:
        return body
    prefixes = subjects.prefixes(envelope.subject)
    # A reply's subject may be left from an earlier order.
    if not prefixes or (prefixes == {"reply"} and says_nothing(lines)):
        remainder = subjects.remainder(envelope.subject, ours)
        subject = read_text(remainder, rulebook)
        # A title such as "Chariot Racing" names no chariot.
        if ":" not in remainder and subject.fields.keys() & {"driver", "chariot"}:
            subject = body
        # Above a question or a complaint, "Sabotage the reds" is only the topic.
        topical = any(has(line, *_TALK) for line in lines)
        ordered = (subject.orders or subject.name or subject.kind is MailKind.DIRTY) and not topical
        if ordered or subject.kind in (MailKind.STATUS, MailKind.HELP):
            return replace(subject, text=body.text, whole_text=text)
    if says_nothing(lines) and (attached := parts.attachment_of(mail)):
        return replace(body, problems=(problem(Code.NO_TEXT, None, attached),))
    return body


def _read_body(text: str, rulebook: Rulebook, writer: Sequence[str] = ()) -> tuple[Reading, list[Tokens]]:
    lines = lines_of(text, writer)
    reading = Reading(Envelope(), MailKind.UNKNOWN, text=text_of_lines(lines), whole_text=text)
    if len(reading.text) > LONGEST_TYPED:
        return replace(reading, problems=(problem(Code.TEXT_TOO_LONG, None, LONGEST_TYPED),)), []
    notes = Notes(rulebook, words_of(rulebook.name))
    typed = read_lines(lines, notes)
    read = weigh(notes)
    answer = answer_of(typed, " ".join(writer)) if read.kind is MailKind.UNKNOWN and not read.orders else None
    answer = None if answer and read.problems else answer
    return replace(read, answer=answer, text=reading.text, whole_text=text), typed
