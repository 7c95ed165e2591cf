"""Reads labelled, numbered and bare lines."""

import email
import email.policy
import re
from dataclasses import replace
from email.utils import parseaddr

from bot.reading.problems import Code, problem
from bot.reading.reading import Dirty, Envelope, Kind, Machine, Order, Reading
from bot.rules.dirty import Action
from bot.rules.rulebook import Rulebook

LARGEST_MAIL = 35_000_000


def read_envelope(raw: bytes) -> Envelope:
    mail = email.message_from_bytes(raw, policy=email.policy.default)
    return Envelope(
        sender=parseaddr(mail.get("from", ""))[1].lower(),
        subject=str(mail.get("subject", "")),
        message_id=str(mail.get("message-id", "")),
        in_reply_to=str(mail.get("in-reply-to", "")),
        references=tuple(mail.get("references", "").split()),
        machine=Machine.OTHER if mail.get("auto-submitted", "no") != "no" else None,
    )


def read_mail(raw: bytes, rulebook: Rulebook, subject: str = "Maximi Ludi Circensis") -> Reading:
    envelope = read_envelope(raw)
    body = email.message_from_bytes(raw, policy=email.policy.default).get_body(("plain",))
    reading = read_text(body.get_content() if body else "", rulebook)
    kind = Kind.AUTOMATIC if envelope.machine else reading.kind
    return replace(
        reading, envelope=envelope, kind=kind, our_subject=subject.lower() in envelope.subject.lower()
    )


def read_text(text: str, rulebook: Rulebook) -> Reading:
    typed = "\n".join(line for line in text.splitlines() if not line.startswith(">")).strip()
    said = {k.lower().replace(" ", "_"): v.strip() for k, v in re.findall(r"(?m)^(\w+ ?\w*): *(\S.*)", typed)}
    bare = [re.sub(r"^\d[.)] ", "", line) for line in typed.splitlines() if line]
    if not said and len(bare) == len(rulebook.form):
        said = {line.name: value for line, value in zip(rulebook.form, bare, strict=True)}
    fields: dict[str, str | int] = {}
    problems = []
    for line in rulebook.form:
        value = said.get(line.name) or (said.get("name") if line.name == "player" else None)
        if value and line.highest and value not in map(str, range(1, line.highest + 1)):
            problems.append(problem(Code.OUT_OF_RANGE, line.name, value))
        elif value:
            fields[line.name] = (
                int(value) if line.highest else value.lower() if line.name == "factio" else value
            )
    dirty = next((Dirty(action, said[action].lower()) for action in Action if action in said), None)
    word = typed.lower().strip(".!")
    order = Order(fields, dirty=dirty, withdraw=word == "i withdraw")
    kinds = {"i withdraw": Kind.WITHDRAW, "status": Kind.STATUS, "help": Kind.HELP}
    kind = Kind.ENTRY if fields or problems else Kind.DIRTY if dirty else kinds.get(word, Kind.UNKNOWN)
    answer = {"yes": True, "no": False}.get(word)
    return Reading(Envelope(), kind, order, tuple(problems), answer, text=typed, whole_text=text)
