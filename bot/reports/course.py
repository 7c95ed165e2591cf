"""How a race went between the gates and the line, for the story, the lap chart and the replay.

It follows the moves where the rulebook has any. Otherwise the running order is the commentator's
invention, which keeps to the crashes and fights that there were, and ends in the true result.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil
from random import Random
from typing import Any, NamedTuple

from bot.reports import followed, invented
from bot.rules.record import RaceRecord

Beat = dict[str, Any]
"""Something worth telling: its `kind`, its `lap`, the lanes that it concerns, and who is `running`."""


class Mark(NamedTuple):
    """The running order, as lanes, after so many laps."""

    run: float
    order: list[int]


@dataclass(frozen=True)
class Course:
    laps: list[list[int]]  # the order at the end of each lap
    wrecked: dict[int, int]  # lane: lap
    beats: list[Beat]
    close: bool  # whether the winner only just won
    paths: dict[int, list[list[float]]]  # lane: points of [time from 0 to 1, laps run, lane of the track]

    @property
    def before_the_line(self) -> list[int]:
        """The finishers, in their order at the start of the last lap."""
        return [lane for lane in self.laps[-2] if lane in self.laps[-1]]


def course(race: RaceRecord, laps: int, patient: Collection[int], seed: str) -> Course:
    """Of the race's last running. Chariots with one of the `patient` tactics start at the back."""
    random, events = Random(seed), race["runnings"][-1]["events"]
    setups = {lane["lane"]: lane["setup"] for lane in race["lanes"] if lane["setup"] is not None}
    finish = [result["lane"] for result in race["results"] if result["place"]]
    close = next((event["close"] for event in events if event["kind"] == "Margin"), random.random() < 0.5)
    if moves := [event for event in events if event["kind"] == "Move"]:
        incidents = followed.incidents(events, laps)
        orders, paths = followed.orders(moves, laps), followed.paths(moves, laps)
    else:
        incidents = invented.incidents(events, [lane for lane in setups if lane not in finish], laps, random)
        slow = [lane for lane, setup in setups.items() if setup.get("tactics") in patient]
        orders = invented.orders(list(setups), finish, _wrecked(incidents), slow, laps, random)
        paths = invented.paths(orders, _wrecked(incidents), close)
    beats = _beats([Mark(*each) for each in orders.items()], incidents)
    return Course(
        laps=[order for run, order in orders.items() if run % 1 == 0],
        wrecked=_wrecked(incidents),
        # A steady lap is told as a close chase, which real positions may not bear out.
        beats=[
            beat for beat in beats if not (moves and beat["kind"] == "Steady" and len(beat["running"]) > 1)
        ],
        close=close,
        paths={
            lane: [[round(number, 4) for number in point] for point in path] for lane, path in paths.items()
        },
    )


def _wrecked(incidents: Sequence[Beat]) -> dict[int, int]:
    return {each["wrecked"]: ceil(each["run"]) for each in incidents if each.get("wrecked")}


def _beats(marks: Sequence[Mark], incidents: Sequence[Beat]) -> Iterator[Beat]:
    untold = list(incidents)
    if marks[0].order:
        yield {"kind": "Start", "lap": 1, "running": marks[0].order}
    for number, (before, mark) in enumerate(pairwise(marks)):
        running, lap = before.order, ceil(mark.run)
        while untold and untold[0]["run"] <= mark.run:
            incident = untold.pop(0)
            yield {**incident, "lap": ceil(incident["run"]), "running": running}
            leader, running = running[0], [lane for lane in running if lane != incident.get("wrecked")]
            if len(running) > 1 and running[0] != leader and running[0] in mark.order:
                yield {"kind": "Inherits", "lap": lap, "lane": running[0], "running": running}
        if mark is marks[-1] or not mark.order:
            continue
        beat = {"lap": lap, "lane": mark.order[0], "running": mark.order}
        if mark.order[0] != running[0]:
            again = any(each.order[0] == mark.order[0] for each in marks[:number])
            yield {**beat, "kind": "Lead", "rival": running[0], "again": again}
        elif len(running) > 2 and mark.order[1] != running[1]:
            yield {**beat, "kind": "Second", "lane": mark.order[1], "rival": running[1]}
        elif running == before.order:
            yield {**beat, "kind": "Steady"}
