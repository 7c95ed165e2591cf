"""A responder without the usual headers would answer each answer for ever."""

import hashlib
import re

from sqlalchemy import select

from bot.inbox.incoming import Incoming
from bot.registry.models import LogLine

MOST_RUNNING = 3


def is_one_too_many(incoming: Incoming) -> bool:
    """Whether the writer's last mails were this same text, and it holds no plain order, answer or request."""
    reading = incoming.reading
    if reading.certain or reading.answer is not None or reading.asks:
        return False
    # Responders number and date what they write.
    text = re.sub(r"\S*(\d\d|#\d|\d[:./-]\d)\S*", "", reading.text)
    said = f"{' '.join(text.split())} {incoming.turn.token('repeats')}"
    incoming.facts["text"] = digest = hashlib.sha256(said.encode()).hexdigest()[:12]
    theirs = select(LogLine.facts).where(
        LogLine.who == incoming.envelope.sender, LogLine.id < incoming.given.line
    )
    before = incoming.turn.session.scalars(theirs.order_by(LogLine.id.desc()).limit(MOST_RUNNING))
    return [facts.get("text") for facts in before] == [digest] * MOST_RUNNING
