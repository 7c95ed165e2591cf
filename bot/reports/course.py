"""How a race went between the gates and the line, for the story, the lap chart and the replay.

The running order is the commentator's invention, and ends in the true result.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import Any, NamedTuple

from bot.rules.record import RaceRecord

Beat = dict[str, Any]
"""Something worth telling: its `kind`, its `lap`, the lanes that it concerns, and who is `running`."""


class Mark(NamedTuple):
    """The running order at one point of a lap, as lanes."""

    lap: int
    order: list[int]


@dataclass(frozen=True)
class Course:
    laps: list[list[int]]  # the order at the end of each lap
    wrecked: dict[int, int]  # lane: lap
    beats: list[Beat]
    close: bool  # whether the winner only just won
    paths: dict[int, list[list[float]]]  # lane: [time from 0 to 1, laps run, lane on the track]

    @property
    def before_the_line(self) -> list[int]:
        """The finishers, in their order at the start of the last lap."""
        return [lane for lane in self.laps[-2] if lane in self.laps[-1]]


def course(race: RaceRecord, laps: int, patient: Collection[int], seed: str) -> Course:
    """Of the race's last running. Chariots with one of the `patient` tactics start at the back."""
    random = Random(seed)
    setups = {lane["lane"]: lane["setup"] for lane in race["lanes"] if lane["setup"] is not None}
    finish = [result["lane"] for result in race["results"] if result["place"]]
    wrecks = sorted((lane for lane in setups if lane not in finish), key=lambda _: random.random())
    incidents: list[Beat] = [{"kind": "Crash", "lane": lane, "wrecked": lane} for lane in wrecks]
    for lap, incident in zip(
        sorted(2 + int(random.random() * (laps - 1)) for _ in incidents), incidents, strict=True
    ):
        incident["lap"] = lap
    wrecked = {each["wrecked"]: each["lap"] for each in incidents if each["wrecked"]}
    slow = [lane for lane, setup in setups.items() if setup.get("tactics") in patient]
    marks = _invent(list(setups), finish, wrecked, slow, laps, random)
    close = random.random() < 0.5 or (len(finish) > 1 and marks[-2].order[0] in finish[1:])
    paths = _paths(list(setups), marks, wrecked, close)
    return Course([mark.order for mark in marks], wrecked, list(_beats(marks, incidents)), close, paths)


def _invent(
    starters: list[int],
    finish: list[int],
    wrecked: dict[int, int],
    slow: list[int],
    laps: int,
    random: Random,
) -> list[Mark]:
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

    def place(lane: int, lap: int) -> float:
        first, middle, last = drifts[lane]
        way = 2 * (lap - 1) / (laps - 1)
        return first + (middle - first) * way if way <= 1 else middle + (last - middle) * (way - 1)

    marks = [
        Mark(
            lap,
            sorted(
                (lane for lane in starters if wrecked.get(lane, laps + 1) > lap), key=lambda n: place(n, lap)
            ),
        )
        for lap in range(1, laps + 1)
    ]
    if size > 1 and len({mark.order[0] for mark in marks if mark.order}) == 1:
        # A procession is no race: someone else has the best of the start.
        marks[0].order[:2] = marks[0].order[1::-1]
    return marks


def _beats(marks: Sequence[Mark], incidents: Sequence[Beat]) -> Iterator[Beat]:
    untold = list(incidents)
    if marks[0].order:
        yield {"kind": "Start", "lap": 1, "running": marks[0].order}
    for before, mark in pairwise(marks):
        running = before.order
        while untold and untold[0]["lap"] <= mark.lap:
            incident = untold.pop(0)
            yield {**incident, "running": running}
            leader, running = running[0], [lane for lane in running if lane != incident.get("wrecked")]
            if len(running) > 1 and running[0] != leader and running[0] in mark.order:
                yield {"kind": "Inherits", "lap": mark.lap, "lane": running[0], "running": running}
        if mark is marks[-1] or not mark.order:
            continue
        beat = {"lap": mark.lap, "lane": mark.order[0], "running": mark.order}
        if mark.order[0] != running[0]:
            led = any(each.order[0] == mark.order[0] for each in marks[: marks.index(before)])
            yield {**beat, "kind": "Lead", "rival": running[0], "again": led}
        elif len(running) > 2 and mark.order[1] != running[1]:
            yield {**beat, "kind": "Second", "lane": mark.order[1], "rival": running[1]}
        elif running == before.order:
            yield {**beat, "kind": "Steady"}


def _paths(
    starters: list[int], marks: Sequence[Mark], wrecked: dict[int, int], close: bool
) -> dict[int, list[list[float]]]:
    laps, paths = len(marks), {}
    end = laps + 0.6
    for lane in starters:
        path: list[list[float]] = [[0, 0, lane]]
        for mark in marks:
            if lane in mark.order:
                place = mark.order.index(lane)
                behind = 0.055 * place - (0.045 if close and mark.lap == laps and place == 1 else 0)
                path.append([mark.lap / end, mark.lap - behind, lane])
        if lane in wrecked:
            path.append([(wrecked[lane] - 0.55) / end, wrecked[lane] - 0.63, lane])
        else:
            path.append([path[-1][0] + (laps + 0.12 - path[-1][1]) / end, laps + 0.12, lane])
        paths[lane] = [[round(number, 4) for number in point] for point in path]
    return paths
