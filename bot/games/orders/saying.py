"""The rules for a player's own words."""

from sqlalchemy import delete

from bot.games.orders.mailing import AnyTime
from bot.notices import words
from bot.notices.entries import Replaced
from bot.notices.notice import Notice
from bot.registry.models import Quote, Seat
from bot.rules.orders import Words


class Saying(AnyTime[Words]):
    def carry_out(self, seat: Seat) -> list[Notice]:
        kind, text = self.order.about, self.order.text
        if seat.stamps.get(kind, []) > self.given.stamp:
            return [Replaced()]
        self.stamp(seat, kind)
        if kind == "say":
            self.turn.session.execute(
                delete(Quote).filter_by(player_id=seat.player_id, kind=kind, posted=None)
            )
        driver = str(seat.entry.get("driver", ""))
        self.turn.session.add(
            Quote(games_id=seat.games_id, player_id=seat.player_id, kind=kind, text=text, driver=driver)
        )
        return [words.WordsTaken(kind, text)]
