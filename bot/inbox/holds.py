"""Orders without proof are held, and the listed address is shown them and asked."""

from collections.abc import Sequence

from bot.games import orders
from bot.games.mail.keys import QUESTION, tokens_in
from bot.games.players.roster import player_at
from bot.inbox.incoming import Incoming
from bot.inbox.replies import Asking, reply_to_player, reply_to_stranger
from bot.notices import log, proof
from bot.notices.notice import Notice
from bot.registry.models import Alias, Hold, Player
from bot.rules.orders import Attack, CancelAttack, Enter, Order, Withdraw

TIMES_ASKED = 2


def place(incoming: Incoming, address: str, held: Sequence[Order] = (), command: str | None = None) -> Hold:
    turn = incoming.turn
    hold = Hold(
        token=QUESTION + turn.token(f"question {incoming.given.stamp}"),
        games_id=turn.games.id,
        address=address,
        writer=incoming.envelope.sender,
        orders=held,
        command=command,
        stamp=incoming.given.stamp,
        next_round=incoming.given.next_round,
        asked=1,
    )
    turn.session.add(hold)
    return hold


def question(incoming: Incoming, hold: Hold, *, answerable: bool = True) -> Asking:
    # One player is never shown another's address.
    rival = player_at(incoming.turn, hold.writer)
    elsewhere = hold.writer != hold.address and not rival
    why: proof.Question = proof.AskedForProof()
    if hold.asked > 1:
        why = proof.AskedAgain()
    elif incoming.answers_earlier_games:
        why = proof.AskedWhichGames()
    elif rival and rival.email != hold.address:
        why = proof.CameFromRival()
    elif elsewhere:
        why = proof.CameFromElsewhere(hold.writer)
    ending = [proof.YesOrNo(adds_address=elsewhere)] if answerable else []
    return Asking(hold.token, [why, *map(_shown, hold.orders), *ending])


def _shown(order: Order) -> Notice:
    match order:
        case Enter():
            return proof.HeldEntry(order.fields)
        case CancelAttack():
            return proof.HeldCancelling(order.round)
        case Attack():
            return proof.HeldAttack(order.action, order.factio, order.round)
        case Withdraw():
            return proof.HeldWithdrawal()


def answered_by(incoming: Incoming) -> Hold | None:
    """Only the mail that is answered counts, not those further up the thread."""
    tokens = tokens_in(QUESTION, incoming.envelope.in_reply_to)
    if not tokens and not incoming.parent:
        tokens = tokens_in(QUESTION, incoming.envelope.subject)
    return incoming.turn.session.get(Hold, tokens[0]) if len(tokens) == 1 else None


def settle(incoming: Incoming, hold: Hold, player: Player) -> log.MailOutcome:
    """The answer may come from any address, since mail gets forwarded: the question's token is the proof."""
    notices: list[Notice]
    outcome: log.MailOutcome
    if not hold.open or not hold.orders:
        notices, outcome = [proof.QuestionClosed()], log.Answered()
    elif incoming.reading.answer:
        notices = orders.carry_out(incoming.turn, player, hold.orders, orders.OrderTime.of(hold))
        notices, outcome = [*notices, *_add_alias(incoming, player, hold.writer)], log.Confirmed()
    else:
        notices, outcome = [proof.HoldDropped()], log.Dropped()
    hold.close()
    reply_to_player(incoming, player, True, notices)
    return outcome


def ask_again(hold: Hold | None) -> Hold | None:
    if hold is None or not hold.open or hold.asked >= TIMES_ASKED:
        return None
    hold.asked += 1
    return hold


def ask_anew(incoming: Incoming, hold: Hold) -> None:
    hold.token = QUESTION + incoming.turn.token(f"question after {hold.token}")
    if hold.orders and (player := player_at(incoming.turn, hold.address)):
        reply_to_player(incoming, player, True, [], question(incoming, hold), with_problems=False)
    elif hold.orders:
        reply_to_stranger(incoming, [], hold.address, question(incoming, hold))


def _add_alias(incoming: Incoming, player: Player, address: str) -> list[Notice]:
    turn = incoming.turn
    if player_at(turn, address):
        return []
    turn.session.add(Alias(email=address, player=player))
    return [proof.AddressAdded(address)]
