"""A running order for rulebooks that decide only the result. It keeps to their crashes and fights."""

from collections.abc import Sequence
from random import Random
from typing import Any

Orders = dict[float, list[int]]


def incidents(
    events: Sequence[dict[str, Any]], wrecks: list[int], laps: int, random: Random
) -> list[dict[str, Any]]:
    """In their true order where the rulebook gives one, each at some point after the first lap."""
    known = [{"wrecked": event["lane"], **event} for event in events if event["kind"] in ("Crash", "Clash")]
    found = known or [
        {"kind": "Crash", "lane": lane, "wrecked": lane}
        for lane in sorted(wrecks, key=lambda _: random.random())
    ]
    points = sorted(1.5 + int(random.random() * (laps - 1)) for _ in found)
    return [{**incident, "run": run} for incident, run in zip(found, points, strict=True)]


def orders(
    starters: list[int],
    finish: list[int],
    wrecked: dict[int, int],
    slow: list[int],
    laps: int,
    random: Random,
) -> Orders:
    """Each chariot drifts from a place at the start, through one at halfway, to its place at the end."""
    size = len(starters)
    drifts = {
        lane: (
            size * (random.random() + (lane in slow)),
            size * (random.random() + 0.4 * (lane in slow)),
            finish.index(lane) if lane in finish else size * random.random(),
        )
        for lane in starters
    }

    def order(lap: int) -> list[int]:
        way = 2 * (lap - 1) / (laps - 1)
        places = {
            lane: first + (middle - first) * way if way <= 1 else middle + (last - middle) * (way - 1)
            for lane, (first, middle, last) in drifts.items()
            if wrecked.get(lane, laps + 1) > lap
        }
        return sorted(places, key=places.__getitem__)

    invented: Orders = {lap: order(lap) for lap in range(1, laps + 1)}
    if size > 1 and len({each[0] for each in invented.values() if each}) == 1:
        # A procession is no race: someone else has the best of the start.
        invented[1][:2] = invented[1][1::-1]
    return invented


def paths(invented: Orders, wrecked: dict[int, int], close: bool) -> dict[int, list[list[float]]]:
    laps = len(invented)
    end = laps + 0.6
    found: dict[int, list[list[float]]] = {lane: [[0, 0, lane]] for lane in sorted(invented[1])}
    for lap, order in invented.items():
        for place, lane in enumerate(order):
            behind = 0.01 if close and (lap, place) == (laps, 1) else 0.055 * place
            found[lane].append([lap / end, lap - behind, lane])
    for lane, path in found.items():
        if lane in wrecked:
            path.append([(wrecked[lane] - 0.55) / end, wrecked[lane] - 0.63, lane])
        else:
            path.append([path[-1][0] + (laps + 0.12 - path[-1][1]) / end, laps + 0.12, lane])
    return found
