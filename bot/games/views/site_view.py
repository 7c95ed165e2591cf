"""Everything that is public about every games, for the website."""

from dataclasses import replace
from typing import Any

from sqlalchemy import select

from bot.games.context import Turn
from bot.games.players import quotes, roster, standings
from bot.games.rounds import stories
from bot.games.rounds.contenders import next_races, still_in
from bot.games.views import careers, facts
from bot.notices import announcements, log
from bot.notices.notice import kinds_of
from bot.registry.models import Balance, LogLine, Phase, SeatState
from bot.rules.dice import seed_hash
from bot.rules.round import line_up
from bot.story.stored import renamed, text_of, told

_WHY_OFF = {kind.code: kind for kind in kinds_of(announcements.WhyCalledOff)}


def site_view(turn: Turn) -> dict[str, Any]:
    """The newest games come first."""
    rows, corrected = stories.all_games(turn), roster.corrected_names(turn)
    editions = [_edition(replace(turn, games=row), corrected) for row in reversed(rows)]
    years = {row.year for row in rows} | set(turn.session.scalars(select(Balance.year).distinct()))
    lists = [_year(turn, year) for year in sorted(years, reverse=True)]
    ledger = stories.ledger_of(rows)
    players = careers.players(turn, ledger, editions, lists)
    return {"editions": editions, "years": lists, "players": players, "feats": careers.feats(ledger)}


def _edition(turn: Turn, corrected: dict[str, str]) -> dict[str, Any]:
    games, names = turn.games, stories.names(turn)
    running = [
        each for each in games.rounds if not each.finished and each.heading and games.phase != Phase.OVER
    ]
    entering = games.phase == Phase.ENTRIES
    acts = select(LogLine).where(LogLine.games_id == games.id, LogLine.public).order_by(LogLine.id)
    return {
        "games": facts.games(turn),
        "history": [
            told(each.record, each.story or {}, names, corrected)
            for each in games.rounds
            if each.finished and each.record
        ],
        "hashes": {each.name: seed_hash(each.seed) for each in games.rounds if each.seed},
        "line_ups": {
            each.name: [
                [renamed(chariot, names) for chariot in race] for race in line_up(each.heading, each.seed)
            ]
            for each in running
            if each.heading and each.seed
        },
        "preview": " ".join(text_of((each.story or {}).get("preview", ()), names) for each in running),
        "pairings": next_races(turn) if games.phase == Phase.RACING else [],
        "entered": still_in(turn)
        if entering or (games.phase == Phase.RACING and not any(each.started for each in games.rounds))
        else [],
        "invited": [seat.player.name for seat in turn.seats(SeatState.INVITED)] if entering else [],
        "withdrawn": {seat.player_id for seat in turn.seats(SeatState.WITHDRAWN)},
        "why_off": games.why_off and (_WHY_OFF[games.why_off[0]](), games.why_off[1]),
        "quoted": {
            each.name: [
                (quote.player.name, quote.text)
                for step in ("start", "results")
                for quote in quotes.sayings(turn, f"{games.id} {each.name} {step}")
            ]
            for each in games.rounds
            if each.finished
        },
        "factiones": standings.factiones(turn),
        "acts": [
            {"at": turn.local(act.at), "what": _act(act, corrected)} for act in turn.session.scalars(acts)
        ],
    }


def _act(line: LogLine, corrected: dict[str, str]) -> log.Logged | log.NameCorrected:
    known = line.facts | (
        {"name": corrected.get(line.facts["name"], line.facts["name"])} if "name" in line.facts else {}
    )
    act = log.restored(line.what, known)
    return log.NameCorrected(act.name, act.field) if isinstance(act, log.Renamed) else act


def _year(turn: Turn, year: int) -> dict[str, Any]:
    listed = [
        each
        for each in standings.general_list(turn, year)
        if each.points or (year == turn.games.year and each.player.email)
    ]
    players = [
        {
            "number": each.player.id,
            "name": each.player.name,
            "points": each.points,
            "firsts": each.firsts,
            "place": place,
        }
        for place, each in standings.with_places(listed)
    ]
    return {"year": year, "players": players, "factiones": standings.factiones(turn, year)}
