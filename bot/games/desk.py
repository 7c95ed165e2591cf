"""What an editor can do during the games. Every act is logged."""

from typing import Any

from sqlalchemy import func, select

from bot.games import letters
from bot.games.circus import RefusalError, Turn
from bot.games.players import player_at, player_named
from bot.registry.models import Logged, Outgoing, Sending


def log_act(turn: Turn, editor: str, what: str, *, public: bool, **facts: Any) -> Logged:
    # The mail server's clock may be ahead of ours, and an act must rank after the mail before it.
    latest = turn.session.scalar(select(func.max(Logged.at))) or turn.now
    line = Logged(
        games_id=turn.games.id, at=max(turn.now, latest), who=editor, what=what, facts=facts, public=public
    )
    turn.session.add(line)
    turn.session.flush()
    return line


def resend(turn: Turn, editor: str, which: str) -> list[Outgoing]:
    """One mail by its number; or all that failed to reach a player or the list, or else their latest."""
    if which.isdecimal() and len(which) < 18:
        mails = list(turn.session.scalars(select(Outgoing).where(Outgoing.id == int(which))))
    else:
        player = player_named(turn, which) or player_at(turn, which.lower())
        address = turn.settings.mail.list if which.lower() == "list" else which.lower()
        theirs = select(Outgoing).where(
            Outgoing.games_id == turn.games.id,
            Outgoing.player_id == player.id if player else Outgoing.recipient == address,
        )
        mails = list(
            turn.session.scalars(theirs.where(Outgoing.state == Sending.FAILED).order_by(Outgoing.id))
        )
        mails = mails or list(turn.session.scalars(theirs.order_by(Outgoing.id.desc()).limit(1)))
    if not mails:
        raise RefusalError(f'No mail fits "{which}". Give a mail\'s number, a player\'s name, or "list".')
    log_act(turn, editor, "resent", public=False, numbers=[mail.id for mail in mails])
    return [letters.resend(turn, mail) for mail in mails]
