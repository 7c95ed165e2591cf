"""Mail that gets no answer: the bot's own, the list's, bounces and other automatic mail."""

from sqlalchemy import select

from bot.games.mail.keys import KEY, MOST_TOKENS, QUESTION, tokens_in
from bot.games.mail.queue import tell
from bot.games.players.roster import player_at
from bot.inbox import caps, holds, members, returns
from bot.inbox.incoming import Incoming
from bot.mailtext import Machine
from bot.notices import log, proof
from bot.registry.models import Hold, Key


def sort_out(incoming: Incoming) -> log.MailOutcome | None:
    """None for a mail from a person."""
    envelope, mail = incoming.envelope, incoming.turn.settings.mail
    returns.take_echo(incoming)
    if returns.take_list_notice(incoming):
        return log.Returned()
    if envelope.machine is Machine.BOUNCE and returns.take_bounce(incoming):
        return log.Bounce()
    if envelope.sender == mail.address:
        return log.Own()
    if incoming.through_a_list:
        members.tell_member(incoming)
        return log.List()
    if envelope.machine and not incoming.reading.by_unsubscribe_link:
        return log.Automatic()
    return None if envelope.sender else log.NoSender()


def replace_exposed_secrets(incoming: Incoming) -> None:
    """A key or a question that has been to the list is known to everyone."""
    turn, envelope = incoming.turn, incoming.envelope
    if not incoming.through_a_list and turn.settings.mail.list not in envelope.recipients:
        return
    text = incoming.everything
    exposed = select(Key).where(Key.token.in_(tokens_in(KEY, text)[:MOST_TOKENS]), Key.live)
    keys = turn.session.scalars(exposed.where(Key.games_id == turn.games.id)).all()
    for key in keys:
        key.live = False
    turn.session.flush()
    asked = select(Hold).where(Hold.token.in_(tokens_in(QUESTION, text)[:MOST_TOKENS]), Hold.open)
    for hold in turn.session.scalars(asked).all():
        holds.ask_anew(incoming, hold)
    for key in keys:
        if (player := player_at(turn, key.address)) and (mail := tell(turn, player, proof.KeyReplaced())):
            caps.count(turn, mail, caps.Allowance.PROVEN)
