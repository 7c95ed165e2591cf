"""The end of the games, and of held orders that nobody confirmed in time."""

from sqlalchemy import select

from bot.games import orders
from bot.games.context import Turn, note
from bot.games.mail.queue import News, announce, brief_editors, tell, write_to_stranger
from bot.games.players.roster import player_at
from bot.games.rounds import attacks
from bot.registry.models import Hold, Phase, SeatState
from bot.rules.dirty import FINES_FOR_A_BAN

# Their addresses are unproven, so a flood of them must not spend the day's quota.
MOST_NEWCOMERS_TOLD = 30


def call_off(turn: Turn, why: str, reason: str = "") -> None:
    # Once there has been racing, the standbys have been told that they have no part in it.
    hopeful = [SeatState.STANDBY] if why == "too_few" or turn.games.phase == Phase.ENTRIES else []
    turn.games.called_off = True
    end(turn, News())
    announce(turn, "called_off", why=why, reason=reason)
    for seat in turn.seats(SeatState.INVITED, SeatState.SEATED, *hopeful):
        tell(turn, seat.player, note("called_off", why=why))
    brief_editors(turn, "called_off")


def end(turn: Turn, news: News) -> None:
    turn.games.phase = Phase.OVER
    for plot in attacks.waiting(turn):
        turn.session.delete(plot)
    for seat in turn.seats(SeatState.BANNED):
        seat.player.fines -= FINES_FOR_A_BAN
    lapse_holds(turn, news)


def lapse_holds(turn: Turn, news: News) -> None:
    lapsed = set()
    for hold in turn.session.scalars(select(Hold).where(Hold.games_id == turn.games.id, Hold.open)).all():
        given = orders.OrderTime.of(hold)
        if turn.games.phase == Phase.OVER or (
            hold.order and orders.is_late(turn, orders.restored(hold.order), given)
        ):
            if hold.order:
                lapsed.add(hold.address)
            hold.close()
    newcomers = []
    for address in sorted(lapsed):
        if player := player_at(turn, address):
            news[player.id].append(note("hold_lapsed"))
        else:
            newcomers.append(address)
    for address in newcomers[:MOST_NEWCOMERS_TOLD]:
        write_to_stranger(turn, address, [note("hold_lapsed")])
