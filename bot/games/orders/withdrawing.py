"""The rules for leaving the games."""

from bot.games.entries import seats
from bot.games.orders.ordering import WITHDRAWAL, Ordering, round_meant
from bot.games.rounds import attacks
from bot.notices import entries
from bot.notices.notice import Notice
from bot.registry.models import Round, Seat, SeatState
from bot.rules.orders import Withdraw


class Withdrawing(Ordering[Withdraw]):
    def locked_by(self) -> list[Round | None]:
        return [round_meant(self.turn, None, self.given.next_round)]

    def carry_out(self, seat: Seat) -> list[Notice]:
        turn, rounds = self.turn, self.turn.games.rounds
        if any(stamp > self.given.stamp for stamp in seat.stamps.values()):
            return [entries.Replaced()]
        self.stamp(seat, WITHDRAWAL)
        seat.state, seat.queued = SeatState.WITHDRAWN, None
        for pending in attacks.waiting(turn, player_id=seat.player_id):
            if not rounds[pending.round - 1].started:
                turn.session.delete(pending)
        seats.offer_free_seats(turn)
        return [entries.Withdrawn(still_races=any(each.started and not each.finished for each in rounds))]
