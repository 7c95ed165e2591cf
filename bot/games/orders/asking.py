"""The question about a hold."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.games import orders
from bot.games.context import Turn
from bot.games.entries.unanswered import would_be_used
from bot.games.players.roster import player_at
from bot.games.views.secrecy import came_before
from bot.notices import mailing, proof, words
from bot.notices.notice import Notice
from bot.registry.models import Hold, Player
from bot.rules.orders import (
    Attack,
    CancelAttack,
    Enter,
    Move,
    Order,
    Reinstate,
    Unsubscribe,
    Withdraw,
    Words,
    fields_of,
    of_kind,
)
from bot.rules.rulebook import Entry


@dataclass(frozen=True)
class Asking:
    """The question about a hold: its words, and the token that an answer returns."""

    token: str = ""
    notices: Sequence[Notice] = ()
    pressing: bool = False  # the orders lapse at the next start
    aside: bool = False  # it stands beside a whole reply


def is_correctable(hold: Hold) -> bool:
    """Whether a corrected line confirms its entry lines, as a yes would."""
    return hold.open and hold.proposed and hold.proven and hold.own and bool(of_kind(Enter, hold.orders))


def question(turn: Turn, hold: Hold, earlier_games: bool = False, *, answerable: bool = True) -> Asking:
    asked, writer = player_at(turn, hold.address), player_at(turn, hold.writer)
    elsewhere = hold.writer != hold.address and not writer
    used = hold.promised = would_be_used(turn, turn.seat(asked) if asked else None, hold)
    notices = [_why(hold, earlier_games, asked, writer), *(_shown(turn, hold, each) for each in hold.orders)]
    if answerable:
        notices.append(
            proof.YesOrNo(
                adds_address=elsewhere,
                lapses=not (used or set(map(type, hold.orders)) <= {Move, Unsubscribe, Words}),
            )
        )
    notices += [proof.MayCorrect()] if is_correctable(hold) else []
    notices += [proof.UsedIfUnanswered()] if used else []
    return Asking(
        hold.token, notices, orders.lapse_at_next_start(turn, hold.orders, orders.OrderTime.of(hold))
    )


def _why(hold: Hold, earlier_games: bool, asked: Player | None, writer: Player | None) -> proof.Question:
    if hold.asked > 1:
        return proof.AskedAgain()
    if earlier_games:
        return proof.AskedWhichGames()
    if writer and writer is not asked:
        return proof.CameFromRival()  # one player is never shown another's address
    if hold.writer != hold.address and not writer:
        return proof.CameFromElsewhere(hold.writer)
    if not hold.proposed:
        return proof.AskedForProof()
    return proof.ProposedForAnother() if asked and not hold.own else proof.Proposed()


def _shown(turn: Turn, hold: Hold, order: Order) -> Notice:
    match order:
        case Enter():
            return proof.HeldEntry(shown_fields(turn, hold))
        case CancelAttack():
            return proof.HeldCancelling(order.round)
        case Attack():
            return proof.HeldAttack(order.action, order.factio, order.round)
        case Withdraw():
            return proof.HeldWithdrawal()
        case Reinstate():
            return proof.HeldReinstating()
        case Words():
            return words.HeldWords(order.about, order.text)
        case Move():
            return mailing.HeldMove(order.address)
        case Unsubscribe():
            return mailing.HeldUnsubscribing()


def shown_fields(turn: Turn, hold: Hold) -> Entry:
    player, fields = player_at(turn, hold.address), fields_of(hold.orders)
    withheld = player and came_before(player, hold.stamp[1])
    return {name: value for name, value in fields.items() if not (withheld and turn.book.highest(name))}
