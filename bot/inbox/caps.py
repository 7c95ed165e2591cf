"""Replies, and the daily allowances that keep a loop or a flood from spending the provider's quota."""

from datetime import date, datetime, time, timedelta
from enum import StrEnum
from typing import Any

from sqlalchemy import bindparam, delete, select

from bot.games.context import Note, Turn
from bot.games.mail.keys import QUESTION, tokens_in
from bot.games.mail.queue import tell_editors, write_to, write_to_stranger
from bot.inbox.incoming import Incoming
from bot.registry.models import Outgoing, Player, ReplyCount, Sending

_EVERYONE = ""
_LONGEST_THREAD = 10
_WAITING = select(Outgoing).where(
    Outgoing.recipient == bindparam("address"), Outgoing.state == Sending.WAITING
)


class Allowance(StrEnum):
    PROVEN = "proven"
    UNPROVEN = "unproven"
    STRANGER = "stranger"


def reply_to_player(incoming: Incoming, player: Player, proven: bool, notes: list[Note], **told: Any) -> None:
    """To the listed address, whatever the mail's From, Reply-To or Cc."""
    told = {"problems": incoming.reading.problems, "held": None, **told}
    if mail := write_to(incoming.turn, player, "reply", notes=notes, **told):
        as_reply(incoming, mail, Allowance.PROVEN if proven else Allowance.UNPROVEN)


def reply_to_stranger(incoming: Incoming, notes: list[Note], address: str = "", **told: Any) -> None:
    mail = write_to_stranger(incoming.turn, address or incoming.envelope.sender, notes, **told)
    as_reply(incoming, mail, Allowance.STRANGER)


def as_reply(incoming: Incoming, mail: Outgoing, allowance: Allowance) -> None:
    envelope, parent = incoming.envelope, incoming.parent
    mail.is_reply = True
    if envelope.message_id:
        mail.references = [*envelope.references[-_LONGEST_THREAD:], envelope.message_id]
    # Some clients thread by subject. The writer's own is never used: it may hold an order, which
    # would then stand in every later mail of the thread.
    if parent and parent.recipient == mail.recipient and _tokens(parent) == _tokens(mail):
        mail.subject = f"Re: {parent.subject.removeprefix('Re: ')}"
    if not count(incoming.turn, mail, allowance):
        incoming.capped = True


def count(turn: Turn, mail: Outgoing, allowance: Allowance) -> bool:
    """Whether the mail goes today. Past a cap, it takes the place of the one that waits for that address."""
    today = turn.local(turn.now).date()
    waiting = turn.session.scalar(_WAITING, {"address": mail.recipient})
    if _spend(turn, today, allowance, mail.recipient):
        # What waited is now out of date, unless it asks a question.
        if waiting and not tokens_in(QUESTION, waiting.subject):
            turn.session.delete(waiting)
        return True
    if turn.first_time("cap", today, allowance):
        tell_editors(turn, "cap_reached", allowance=allowance, address=mail.recipient)
    tomorrow = today + timedelta(days=1)
    if waiting:
        turn.session.delete(waiting)
    # Responders that change their address each time would otherwise flood the next day instead.
    elif not _spend(turn, tomorrow, allowance, mail.recipient, share=0.5):
        turn.session.delete(mail)
        return False
    mail.state = Sending.WAITING
    mail.not_before = datetime.combine(tomorrow, time(), turn.local(turn.now).tzinfo)
    return False


def _tokens(mail: Outgoing) -> str:
    return mail.message_id.partition("@")[0].partition(".")[2]


def _spend(turn: Turn, day: date, allowance: Allowance, address: str, share: float = 1) -> bool:
    limits = turn.settings.limits
    each, overall = {
        Allowance.PROVEN: (limits.proven, None),
        Allowance.UNPROVEN: (limits.unproven, limits.unproven_overall),
        Allowance.STRANGER: (limits.stranger, limits.strangers_overall),
    }[allowance]
    own = turn.session.get(ReplyCount, (day, allowance, address))
    if own and own.replies >= each:
        return False
    # Forgeries in some players' names must not cost the others their first answer of the day.
    if overall and (own or allowance is Allowance.STRANGER):
        everyones = turn.session.get(ReplyCount, (day, allowance, _EVERYONE))
        if everyones and everyones.replies >= overall * share:
            return False
        if not everyones:
            turn.session.execute(delete(ReplyCount).where(ReplyCount.day < day - timedelta(days=2)))
        _add_one(turn, everyones or ReplyCount(day=day, allowance=allowance, address=_EVERYONE, replies=0))
    _add_one(turn, own or ReplyCount(day=day, allowance=allowance, address=address, replies=0))
    return True


def _add_one(turn: Turn, tally: ReplyCount) -> None:
    tally.replies += 1
    turn.session.add(tally)
