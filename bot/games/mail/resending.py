"""Sending a mail again."""

from sqlalchemy import delete

from bot.games.context import RefusalError, Turn
from bot.games.mail.keys import KEY, key_for, tokens_in
from bot.registry.models import Audience, Bounce, Outgoing, Player, Sending


def resend(turn: Turn, mail: Outgoing) -> Outgoing:
    """A copy, for the player's present address and with its present key."""
    player = turn.session.get(Player, mail.player_id) if mail.player_id else None
    recipient = player.email if player and mail.audience == Audience.PLAYER else mail.recipient
    if mail.state in (Sending.QUEUED, Sending.WAITING):
        raise RefusalError(f"Mail {mail.id} is still on its way.")
    if not (recipient and mail.text) or mail.games_id != turn.games.id:
        raise RefusalError(f"Mail {mail.id} belongs to earlier games, or to a player who has been forgotten.")
    same = (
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
    copy = Outgoing(**{name: getattr(mail, name) for name in same}, recipient=recipient, written=turn.now)
    # Under its old Message-ID, a provider would drop the copy as a repeat.
    unique = turn.token(f"again {mail.message_id} {turn.now}").lower()
    copy.message_id, copy.subject = f"<{unique}{mail.message_id[len(unique) + 1 :]}", mail.subject
    for old in tokens_in(KEY, mail.message_id):
        key = key_for(turn, recipient)
        copy.message_id, copy.subject = copy.message_id.replace(old, key), copy.subject.replace(old, key)
        copy.html = copy.html.replace(old, key)
    copy.state = Sending.QUEUED
    mail.state = Sending.DROPPED if mail.state == Sending.FAILED else mail.state
    turn.session.execute(delete(Bounce).where(Bounce.address == recipient))
    turn.session.add(copy)
    return copy
