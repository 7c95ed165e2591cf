"""A first entry that was proposed and never answered is used when its player's time ends."""

from datetime import datetime

from sqlalchemy import select

from bot.games import orders
from bot.games.context import Turn
from bot.games.entries.seats import out_of_time
from bot.games.mail.queue import tell
from bot.notices.proof import ProposalUsed
from bot.registry.models import Hold, Seat, SeatState
from bot.rules.orders import Enter, fields_of


def would_be_used(turn: Turn, seat: Seat | None, hold: Hold) -> bool:
    """It must complete the entry of an invited player, and replace no line of it."""
    if not (seat and seat.state == SeatState.INVITED and hold.proposed and hold.own):
        return False
    whole = {**fields_of(hold.orders), **seat.entry, "player": seat.player.name}
    return fields_of(hold.orders).items() <= whole.items() and turn.book.complete(whole)


def use_proposals(turn: Turn, moment: datetime) -> None:
    """Only their entry lines. Any other order beside them still needs its yes."""
    for seat in out_of_time(turn, moment):
        theirs = select(Hold).filter_by(
            games_id=turn.games.id, address=seat.player.email, open=True, promised=True
        )
        usable = [hold for hold in turn.session.scalars(theirs) if would_be_used(turn, seat, hold)]
        if hold := max(usable, key=lambda each: each.stamp, default=None):
            entry = [Enter(fields_of(hold.orders))]
            done = orders.carry_out(turn, seat.player, entry, orders.OrderTime.of(hold))
            seat.keyless = seat.keyless or (None if hold.proven else hold.stamp[1])
            hold.keep([order for order in hold.orders if not isinstance(order, Enter)])
            tell(turn, seat.player, ProposalUsed(), *done)
