"""The daily allowances that keep a loop or a flood from spending the provider's quota."""

from datetime import date, datetime, time, timedelta
from enum import StrEnum

from sqlalchemy import bindparam, delete, select

from bot.games.context import Turn
from bot.games.mail.keys import QUESTION, tokens_in
from bot.games.mail.queue import tell_editors
from bot.notices.editors import CapReached
from bot.registry.models import Outgoing, ReplyCount, Sending

_EVERYONE = ""
_WAITING = select(Outgoing).where(
    Outgoing.recipient == bindparam("address"), Outgoing.state == Sending.WAITING
)


class Allowance(StrEnum):
    PROVEN = "proven"
    UNPROVEN = "unproven"
    STRANGER = "stranger"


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
        tell_editors(turn, CapReached(allowance, mail.recipient))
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
