"""Mail that gets no answer: the bot's own, the list's, bounces and other automatic mail."""

import re

from sqlalchemy import select

from bot.games.mail.keys import KEY, QUESTION, tokens_in
from bot.games.mail.queue import tell, tell_editors
from bot.games.players.roster import player_at
from bot.inbox import caps, holds, newcomers
from bot.inbox.incoming import Incoming
from bot.mailtext import Machine
from bot.notices import log, proof
from bot.notices.editors import Bounced
from bot.registry.models import Audience, Bounce, Hold, Key, Outgoing

_OUR_MESSAGE_ID = re.compile(r"<[a-z2-7]{12}(?:\.[LQ]-[A-Z2-7]{12}){0,2}@[^<>\s]{1,253}>")
_MOST_TOKENS = 200


def sort_out(incoming: Incoming) -> log.MailOutcome | None:
    """None for a mail from a person."""
    envelope, mail = incoming.envelope, incoming.turn.settings.mail
    if envelope.machine is Machine.BOUNCE and _mark_bounce(incoming):
        return log.Bounce()
    if envelope.sender == mail.address:
        return log.Own()
    if incoming.through_a_list:
        newcomers.tell_member(incoming)
        return log.List()
    if envelope.machine:
        return log.Automatic()
    return None if envelope.sender else log.NoSender()


def replace_exposed_secrets(incoming: Incoming) -> None:
    """A key or a question that has been to the list is known to everyone."""
    turn, envelope = incoming.turn, incoming.envelope
    if not incoming.through_a_list and turn.settings.mail.list not in envelope.recipients:
        return
    text = incoming.everything
    exposed = select(Key).where(Key.token.in_(tokens_in(KEY, text)[:_MOST_TOKENS]), Key.live)
    keys = turn.session.scalars(exposed.where(Key.games_id == turn.games.id)).all()
    for key in keys:
        key.live = False
    turn.session.flush()
    asked = select(Hold).where(Hold.token.in_(tokens_in(QUESTION, text)[:_MOST_TOKENS]), Hold.open)
    for hold in turn.session.scalars(asked).all():
        holds.ask_anew(incoming, hold)
    for key in keys:
        if (player := player_at(turn, key.address)) and (mail := tell(turn, player, proof.KeyReplaced())):
            caps.count(turn, mail, caps.Allowance.PROVEN)


def _mark_bounce(incoming: Incoming) -> bool:
    """Only the return of one of our own mails counts, so that nobody can mark a rival's address."""
    turn, text = incoming.turn, incoming.everything
    returned = _OUR_MESSAGE_ID.findall(text)[:_MOST_TOKENS]
    # A returned reply also names the mails before it in the thread.
    ours = select(Outgoing).where(Outgoing.message_id.in_(returned)).order_by(Outgoing.id.desc())
    if mail := turn.session.scalar(ours.limit(1)):
        if mail.audience == Audience.STRANGER:
            return True
        address = mail.recipient
    elif key := turn.session.scalar(select(Key).where(Key.token.in_(tokens_in(KEY, text)[:_MOST_TOKENS]))):
        address = key.address
    else:
        return False
    if not turn.session.get(Bounce, address):
        turn.session.add(Bounce(address=address, at=turn.now))
        player = player_at(turn, address)
        tell_editors(turn, Bounced(address, player.name if player else None))
    return True
