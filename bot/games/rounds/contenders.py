"""Who is still in the games, and whom they meet."""

from bot.games.context import Turn
from bot.registry.models import SeatState
from bot.rules import bracket
from bot.rules.record import Chariot
from bot.rules.round import qualifiers


def still_in(turn: Turn) -> list[Chariot]:
    """By player number before the first race, and in race order after it."""
    seated: dict[int, Chariot] = {
        seat.player_id: {
            "number": seat.player_id,
            "player": seat.player.name,
            "driver": str(seat.entry["driver"]),
            "chariot": str(seat.entry["chariot"]),
            "factio": str(seat.entry["factio"]),
        }
        for seat in turn.seats(SeatState.SEATED)
    }
    if last := next((each.record for each in reversed(turn.games.rounds) if each.finished), None):
        return [seated[each["number"]] for each in qualifiers(last) if each["number"] in seated]
    return list(seated.values())


def next_races(turn: Turn) -> list[list[Chariot]]:
    """The races of the next round. They are known only between a round's results and the next start."""
    last = next((each for each in reversed(turn.games.rounds) if each.started), None)
    coming = turn.next_round()
    if last and last.finished and coming and (field := still_in(turn)):
        return bracket.in_race_order(field, turn.to_follow(coming))
    return []


def race_of(races: list[list[Chariot]], number: int) -> list[Chariot]:
    return next((race for race in races if number in (chariot["number"] for chariot in race)), [])
