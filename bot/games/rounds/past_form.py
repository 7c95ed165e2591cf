"""What the public knows of each player as a round starts. The commentator builds on it."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import select

from bot.games.context import Turn
from bot.games.players.roster import player_at
from bot.games.players.standings import general_list
from bot.registry.models import Games, Placing, Seat, Slot


def past_form(turn: Turn, field: Sequence[Seat]) -> dict[str, Any]:
    editors = [player_at(turn, address) for address in turn.settings.mail.editors]
    earlier = turn.session.execute(
        select(Placing, Games)
        .join(Games, Games.id == Placing.games_id)
        .join(Slot, (Slot.games_id == Games.id) & (Slot.position == 0))
        .where(Placing.games_id != turn.games.id)
        .order_by(Slot.due)
    ).all()
    seeds = _seeds(turn, field)
    form = {}
    for seat in field:
        theirs = [(start, games) for start, games in earlier if start.player_id == seat.player_id]
        form[str(seat.player_id)] = {
            "seed": seeds.get(seat.player_id),
            "substitute": seat.substitute,
            "editor": seat.player in editors,
            "fines": seat.player.fines,
            "starts": len(theirs),
            "wins": sum(start.place == 1 for start, _ in theirs),
            "titles": [
                {"title": games.title, "champion": games.champion, "year": games.year}
                for start, games in theirs
                if (start.round, start.place) == ("final", 1)
            ],
        }
    return form


def _seeds(turn: Turn, field: Sequence[Seat]) -> dict[int, int | None]:
    """Places on the general list as the racing began, for those who had any points."""
    if first := next((each.past_form for each in turn.games.rounds if each.finished), None):
        return {seat.player_id: first[str(seat.player_id)]["seed"] for seat in field}
    return {each.player.id: place for place, each in enumerate(general_list(turn), 1) if each.points}
