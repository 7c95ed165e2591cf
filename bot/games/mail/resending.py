"""Sending a mail again."""

from sqlalchemy import ColumnElement, delete, select, update

from bot.games.context import RefusalError, Turn
from bot.games.mail.keys import KEY, key_for, tokens_in
from bot.registry.models import Audience, Bounce, Outgoing, Player, Seat, Sending

_COPIED = (
    "games_id",
    "audience",
    "player_id",
    "references",
    "is_reply",
    "opens",
    "text",
    "html",
    "attachments",
)


def owed(turn: Turn, whom: Player | str | None) -> list[Outgoing]:
    """All that has not reached a player, an address or, for None, the list; or else their latest mail."""
    theirs = select(Outgoing).filter_by(games_id=turn.games.id).where(Outgoing.state != Sending.DROPPED)
    lost: ColumnElement[bool] = Outgoing.state.in_([Sending.FAILED, Sending.HELD])
    if isinstance(whom, Player):
        theirs = theirs.filter_by(player_id=whom.id, audience=Audience.PLAYER)
    elif whom:
        theirs = theirs.filter_by(recipient=whom)
    else:
        theirs = theirs.filter_by(audience=Audience.LIST)
        lost |= (Outgoing.recipient != turn.settings.mail.list) & (Outgoing.state == Sending.SENT)
    mails = turn.session.scalars(theirs.where(lost).order_by(Outgoing.id)).all()
    return list(mails or turn.session.scalars(theirs.order_by(Outgoing.id.desc()).limit(1)))


def resend(turn: Turn, mail: Outgoing) -> Outgoing:
    """A copy, for the present address of the player or the list, and with the present key."""
    recipient: str | None = mail.recipient
    if mail.audience == Audience.PLAYER:
        recipient = turn.session.get_one(Player, mail.player_id).email
    elif mail.audience == Audience.LIST:
        recipient = turn.settings.mail.list
    if mail.state in (Sending.QUEUED, Sending.WAITING):
        raise RefusalError(f"Mail {mail.id} is still on its way.")
    if not (recipient and mail.text) or mail.games_id != turn.games.id:
        raise RefusalError(f"Mail {mail.id} belongs to earlier games, or to a player who has been forgotten.")
    copy = Outgoing(**{name: getattr(mail, name) for name in _COPIED}, recipient=recipient, written=turn.now)
    # Under its old Message-ID, a provider would drop the copy as a repeat.
    unique = turn.token(f"again {mail.message_id} {turn.now}").lower()
    copy.message_id, copy.subject = f"<{unique}{mail.message_id[len(unique) + 1 :]}", mail.subject
    for old in tokens_in(KEY, mail.message_id):
        key = key_for(turn, recipient)
        copy.message_id, copy.subject = copy.message_id.replace(old, key), copy.subject.replace(old, key)
        copy.html = copy.html.replace(old, key)
    copy.state = Sending.QUEUED
    turn.session.add(copy)
    turn.session.execute(delete(Bounce).where(Bounce.address == recipient))
    if mail.state != Sending.SENT or mail.recipient != recipient:
        mail.state = Sending.DROPPED
        # The player's time to answer runs from the copy.
        turn.session.execute(update(Seat).filter_by(asked_by_id=mail.id).values(asked_by_id=copy.id))
    return copy
