"""The year's standings."""

from collections.abc import Mapping, Sequence
from typing import Any

from bot.notices import samples
from bot.notices.notice import Notice, sample


class Standings(Notice):
    players: Sequence[Mapping[str, Any]] = sample(({"place": 1, "name": samples.NAME, "points": 18},))
    factiones: Sequence[Mapping[str, Any]] = sample(({"factio": "red", "points": 6, "firsts": 1},))


class Rank(Notice):
    points: int = sample(18)
    place: int = sample(3)
    of: int = sample(40)


class ChampionFactio(Notice):
    factiones: Sequence[str] = sample(("red",))
    points: int = sample(88)
