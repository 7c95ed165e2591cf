"""Forgetting a player's addresses, wherever the registry holds them."""

from sqlalchemy import delete, func, select, update

from bot.games.context import Turn
from bot.registry.models import (
    Alias,
    AlreadyTold,
    Bounce,
    Hold,
    Key,
    LogLine,
    Outgoing,
    Player,
    ReplyCount,
    Sending,
)

FORGOTTEN = "(forgotten)"


def erase(turn: Turn, player: Player) -> None:
    session, mail = turn.session, turn.settings.mail
    theirs = {player.email, *session.scalars(select(Alias.email).where(Alias.player_id == player.id))}
    theirs.update(session.scalars(select(Outgoing.recipient).where(Outgoing.player_id == player.id)))
    session.execute(delete(Alias).where(Alias.player_id == player.id))
    player.email = None
    # An earlier address may be another player's by now.
    others = {
        *session.scalars(select(Player.email)),
        *session.scalars(select(Alias.email)),
        *mail.editors,
        FORGOTTEN,
    }
    addresses = sorted(each for each in theirs - others if each)
    # The rows stay, as windows and deadlines are counted from when they went out.
    to_them = (Outgoing.player_id == player.id) | Outgoing.recipient.in_(addresses)
    session.execute(
        update(Outgoing).where(to_them, Outgoing.state != Sending.SENT).values(state=Sending.DROPPED)
    )
    session.execute(
        update(Outgoing)
        .where(to_them)
        .values(recipient=FORGOTTEN, text="", html="", references=[], error=None)
    )
    session.execute(update(LogLine).where(LogLine.who.in_(addresses)).values(who=FORGOTTEN, raw=None))
    session.execute(delete(Hold).where(Hold.address.in_(addresses) | Hold.writer.in_(addresses)))
    for table in (Key, Bounce, ReplyCount):
        session.execute(delete(table).where(table.address.in_(addresses)))
    for address in addresses:
        session.execute(delete(AlreadyTold).where(AlreadyTold.key.endswith(f" {address}", autoescape=True)))
        for column in (Outgoing.text, Outgoing.html):
            named = update(Outgoing).where(column.contains(address, autoescape=True))
            session.execute(named.values({column: func.replace(column, address, FORGOTTEN)}))
