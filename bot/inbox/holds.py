"""Orders without proof are held, and the listed address is shown them and asked."""

from typing import Any

from bot.games import orders
from bot.games.context import Note, note
from bot.games.mail.keys import QUESTION, tokens_in
from bot.games.players.roster import player_at
from bot.inbox.caps import reply_to_player, reply_to_stranger
from bot.inbox.incoming import Incoming, Outcome
from bot.reading import Order
from bot.registry.models import Alias, Hold, Player

TIMES_ASKED = 2


def place(incoming: Incoming, address: str, order: Order | None = None, command: str | None = None) -> Hold:
    turn = incoming.turn
    hold = Hold(
        token=QUESTION + turn.token(f"question {incoming.given.stamp}"),
        games_id=turn.games.id,
        address=address,
        writer=incoming.envelope.sender,
        order=None if order is None else orders.stored(order),
        command=command,
        stamp=incoming.given.stamp,
        next_round=incoming.given.next_round,
        asked=1,
    )
    turn.session.add(hold)
    return hold


def question(incoming: Incoming, hold: Hold | None) -> dict[str, Any]:
    """What a reply needs in order to ask about the hold."""
    if hold is None:
        return {}
    # One player is never shown another's address.
    rival = player_at(incoming.turn, hold.writer)
    from_rival = rival is not None and rival.email != hold.address
    elsewhere = hold.writer if hold.writer != hold.address and not rival else None
    held = {
        "order": hold.order,
        "writer": elsewhere,
        "again": hold.asked > 1,
        "earlier_games": incoming.answers_earlier_games,
        "from_rival": from_rival,
    }
    return {"question": hold.token, "held": held}


def answered_by(incoming: Incoming) -> Hold | None:
    """Only the mail that is answered counts, not those further up the thread."""
    tokens = tokens_in(QUESTION, incoming.envelope.in_reply_to)
    if not tokens and not incoming.parent:
        tokens = tokens_in(QUESTION, incoming.envelope.subject)
    return incoming.turn.session.get(Hold, tokens[0]) if len(tokens) == 1 else None


def settle(incoming: Incoming, hold: Hold, player: Player) -> Outcome:
    """The answer may come from any address, since mail gets forwarded: the question's token is the proof."""
    notes: list[Note]
    if not hold.open or hold.order is None:
        notes, outcome = [note("question_closed")], Outcome.ANSWERED
    elif incoming.reading.answer:
        given = orders.OrderTime.of(hold)
        notes = orders.carry_out(incoming.turn, player, orders.restored(hold.order), given)
        notes, outcome = [*notes, *_add_alias(incoming, player, hold.writer)], Outcome.CONFIRMED
    else:
        notes, outcome = [note("hold_dropped")], Outcome.DROPPED
    hold.close()
    reply_to_player(incoming, player, True, notes)
    return outcome


def ask_again(hold: Hold | None) -> Hold | None:
    if hold is None or not hold.open or hold.asked >= TIMES_ASKED:
        return None
    hold.asked += 1
    return hold


def ask_anew(incoming: Incoming, hold: Hold) -> None:
    hold.token = QUESTION + incoming.turn.token(f"question after {hold.token}")
    if hold.order and (player := player_at(incoming.turn, hold.address)):
        reply_to_player(incoming, player, True, [], problems=(), **question(incoming, hold))
    elif hold.order:
        reply_to_stranger(incoming, [], hold.address, **question(incoming, hold))


def _add_alias(incoming: Incoming, player: Player, address: str) -> list[Note]:
    turn = incoming.turn
    if player_at(turn, address):
        return []
    turn.session.add(Alias(email=address, player=player))
    return [note("address_added", address=address)]
