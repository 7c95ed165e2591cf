"""Everything that is public about every games, for the website."""

from dataclasses import replace
from typing import Any

from sqlalchemy import select

from bot.games.context import Turn
from bot.games.players import standings
from bot.games.rounds import stories
from bot.games.views import facts
from bot.notices.log import restored
from bot.registry.models import Balance, Games, LogLine
from bot.rules.dice import seed_hash
from bot.rules.round import line_up
from bot.story.stored import told


def site_view(turn: Turn) -> dict[str, Any]:
    """The newest games come first."""
    rows = sorted(
        turn.session.scalars(select(Games)),
        key=lambda row: (row is turn.games, row.slots[0].due),
        reverse=True,
    )
    years = {row.year for row in rows} | set(turn.session.scalars(select(Balance.year).distinct()))
    return {
        "editions": [_edition(replace(turn, games=row)) for row in rows],
        "years": [_year(turn, year) for year in sorted(years, reverse=True)],
    }


def _edition(turn: Turn) -> dict[str, Any]:
    rounds, names = turn.games.rounds, stories.names(turn)
    acts = select(LogLine).where(LogLine.games_id == turn.games.id, LogLine.public).order_by(LogLine.id)
    return {
        "games": facts.games(turn),
        "history": [
            told(each.record, each.story or {}, names) for each in rounds if each.finished and each.record
        ],
        "hashes": {each.name: seed_hash(each.seed) for each in rounds if each.seed},
        "line_ups": {
            each.name: line_up(each.heading, each.seed)
            for each in rounds
            if not each.finished and each.heading and each.seed
        },
        "factiones": standings.factiones(turn),
        "acts": [
            {"at": turn.local(act.at), "what": restored(act.what, act.facts)}
            for act in turn.session.scalars(acts)
        ],
    }


def _year(turn: Turn, year: int) -> dict[str, Any]:
    players = [
        {"name": each.player.name, "points": each.points, "firsts": each.firsts}
        for each in standings.general_list(turn, year)
        if each.points or (year == turn.games.year and each.player.email)
    ]
    return {"year": year, "players": players, "factiones": standings.factiones(turn, year)}
