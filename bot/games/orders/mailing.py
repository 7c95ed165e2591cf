"""The rules for orders about a player's mail. They count at any time, even between games."""

from collections.abc import Sequence

from bot.games.entries import seats
from bot.games.mail.keys import QUESTION
from bot.games.mail.queue import write_to_stranger
from bot.games.orders.ordering import Ordering, OrderKind
from bot.games.players.roster import player_at
from bot.notices import mailing
from bot.notices.notice import Notice
from bot.notices.proof import YesOrNo
from bot.registry.models import WITHDRAWAL, Hold, Offer, Phase, Player, Round, Seat, SeatState
from bot.rules.orders import Move, Order, Unsubscribe

MOST_MOVES_A_DAY = 3


class AnyTime(Ordering[OrderKind]):
    is_about_the_games = False

    def locked_by(self) -> list[Round | None]:
        return []


class Unsubscribing(AnyTime[Unsubscribe]):
    def carry_out(self, seat: Seat) -> list[Notice]:
        """A seat that the player has taken up stays theirs. One that is only due to them passes on."""
        seat.player.stopped = True
        due = seat.state == SeatState.INVITED or (seat.state == SeatState.STANDBY and bool(seat.entry))
        if due := due and self.turn.games.phase == Phase.ENTRIES:
            seat.gave_up_seat, seat.state = seat.state == SeatState.INVITED, SeatState.WITHDRAWN
            self.stamp(seat, WITHDRAWAL)
            seats.offer_free_seats(self.turn)
        racing = seat.state == SeatState.SEATED and self.turn.games.phase != Phase.OVER
        return [mailing.Unsubscribed(seat_passes_on=due and bool(seat.gave_up_seat), still_races=racing)]


class Moving(AnyTime[Move]):
    def screen(self, player: Player, beside: Sequence[Order]) -> tuple[Order | None, list[Notice]]:
        return (
            (None, [mailing.AlreadyYourAddress()]) if self.order.address == player.email else (self.order, [])
        )

    def carry_out(self, seat: Seat) -> list[Notice]:
        turn, player, address = self.turn, seat.player, self.order.address
        if not turn.one_more_today(MOST_MOVES_A_DAY, "move", player.id):
            return [mailing.TooManyMoves()]
        # The answer is the same for an address that is taken, or it would show whose that is.
        mail = turn.settings.mail
        if player_at(turn, address) in (None, player) and address not in (mail.address, mail.list):
            token = QUESTION + turn.token(f"move {turn.cause}")
            turn.session.add(
                Hold(
                    token=token,
                    games_id=turn.games.id,
                    address=address,
                    writer=player.email,
                    orders=[],
                    offer=Offer.MOVE,
                    stamp=self.given.stamp,
                    next_round=self.given.next_round,
                )
            )
            write_to_stranger(turn, address, [mailing.IsThisYours(player.name), YesOrNo(False, False)], token)
        return [mailing.NewAddressAsked(address)]
