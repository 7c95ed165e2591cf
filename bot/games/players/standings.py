"""The general list of a year, and the table of the factiones."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Select, func, select

from bot.games.context import Turn
from bot.registry.models import Balance, Games, Placing, Player
from bot.rules.dirty import FINES_FOR_A_BAN


@dataclass(frozen=True)
class Listed:
    player: Player
    imported: int
    earned: int
    firsts: int

    @property
    def points(self) -> int:
        return self.imported + self.earned

    @property
    def banned(self) -> bool:
        return self.player.fines >= FINES_FOR_A_BAN


def general_list(turn: Turn, year: int | None = None) -> list[Listed]:
    """Best first. Ties go to more first places, then to the lower player number."""
    year = year or turn.games.year
    balances = turn.session.execute(select(Balance.player_id, Balance.points).where(Balance.year == year))
    imported = dict(balances.all())
    raced = turn.session.execute(_totals(Placing.player_id).where(Games.year == year, Games.counts))
    earned = {player: (points, firsts) for player, points, firsts in raced}
    listed = [
        Listed(player, imported.get(player.id, 0), *earned.get(player.id, (0, 0)))
        for player in turn.session.scalars(select(Player))
    ]
    return sorted(listed, key=lambda each: (-each.points, -each.firsts, each.player.id))


def factiones(turn: Turn, year: int | None = None) -> list[dict[str, Any]]:
    """Of one year's general list or, without a year, of these games alone."""
    among = (Games.year == year, Games.counts) if year else (Games.id == turn.games.id,)
    rows = turn.session.execute(_totals(Placing.factio).where(*among))
    table = [{"factio": factio, "points": points, "firsts": firsts} for factio, points, firsts in rows]
    return sorted(table, key=lambda each: (-each["points"], -each["firsts"], each["factio"]))


def _totals(by: Any) -> Select[Any, int, int]:
    return (
        select(by, func.sum(Placing.points), func.count().filter(Placing.place == 1)).join(Games).group_by(by)
    )
