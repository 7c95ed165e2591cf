"""Each player's page and the page of records, from the ledger."""

from collections.abc import Callable, Sequence
from typing import Any

from sqlalchemy import select

from bot.games.context import Turn
from bot.registry.models import Player
from bot.story.ledger import Career, Ledger

_MOST_RIVALS = 8
_FEATS: dict[str, Callable[[Career], int]] = {
    "titles": lambda career: len(career.titles),
    "wins": lambda career: career.wins,
    "starts": lambda career: len(career.starts),
    "winning_run": lambda career: career.longest(lambda run: run.place == 1),
    "safe_run": lambda career: career.longest(lambda run: bool(run.place)),
    "wrecks": lambda career: career.wrecks,
    "victims": lambda career: career.victims.total(),
    "murders": lambda career: sum(run.outcome == "murdered" for run in career.runs),
}


def feats(ledger: Ledger) -> list[dict[str, Any]]:
    found = []
    for name, measure in _FEATS.items():
        counts = {number: measure(career) for number, career in ledger.careers.items()}
        if best := max(counts.values(), default=0):
            found.append(
                {"name": name, "count": best, "holders": sorted(n for n in counts if counts[n] == best)}
            )
    return found


def players(
    turn: Turn, ledger: Ledger, editions: Sequence[dict[str, Any]], years: Sequence[dict[str, Any]]
) -> dict[int, dict[str, Any]]:
    """By number: all who have raced or entered."""
    lined_up = [
        chariot
        for each in editions
        for races in each["line_ups"].values()
        for race in races
        for chariot in race
    ]
    present = {chariot["number"]: chariot for chariot in (*lined_up, *editions[0]["entered"])}
    names = dict(turn.session.execute(select(Player.id, Player.name)).all())
    words = turn.context.renderer.phrases()
    found: dict[int, dict[str, Any]] = {}
    for number in sorted({*ledger.careers, *present}):
        career = ledger.careers.get(number, Career())
        found[number] = {
            "name": names[number],
            "career": career,
            "stable": present.get(number),
            "races": [],
            "years": [],
            "epithets": {},
            "rivals": _rivals(number, career, ledger),
        }
    for year in years:
        for row in (each for each in year["players"] if each["points"] and each["number"] in found):
            found[row["number"]]["years"].append({"year": year["year"], **row})
    for edition in editions:
        for told in reversed(edition["history"]):
            for each, recorded in zip(told.races, told.record["races"], strict=True):
                for result in recorded["results"]:
                    lane = each.race["lanes"][result["lane"] - 1]
                    player = found[lane["number"]]
                    player["stable"] = player["stable"] or lane
                    player["races"].append(
                        {
                            "games": edition["games"],
                            "round": told.record["round"],
                            "race": recorded["number"],
                            "lane": lane,
                            "result": result,
                        }
                    )
                    if epithet := player["career"].epithet(recorded["lanes"][result["lane"] - 1]["driver"]):
                        player["epithets"].setdefault(epithet.worded(words), lane["driver"])
    return found


def _rivals(number: int, career: Career, ledger: Ledger) -> list[dict[str, int]]:
    rows = [
        {
            "number": other,
            "ahead": career.ahead_of[other],
            "behind": its.ahead_of[number],
            "wrecked": career.victims[other],
            "wrecked_by": its.victims[number],
        }
        for other, its in (ledger.careers.items() if career.runs else ())
    ]
    met = {
        row["number"]: row["ahead"] + row["behind"] + 2 * (row["wrecked"] + row["wrecked_by"]) for row in rows
    }
    return sorted(
        (row for row in rows if met[row["number"]]), key=lambda row: (-met[row["number"]], row["number"])
    )[:_MOST_RIVALS]
