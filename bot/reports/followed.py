"""The running order, and the moments worth telling, for rulebooks whose chariots really move."""

from collections.abc import Sequence
from typing import Any

Event = dict[str, Any]

_BADLY_HELD = 5
_SURGE = 17


def orders(moves: Sequence[Event], laps: int) -> dict[float, list[int]]:
    """The order in which they reach the first turn, then each half lap up to the last lap, then the line."""
    points = (0.25, *(half / 2 for half in range(2, 2 * laps - 1)), laps)
    return {run: list(dict.fromkeys(move["lane"] for move in moves if move["run"] >= run)) for run in points}


def incidents(events: Sequence[Event], laps: int) -> list[Event]:
    """Each crash, and the first time in each lap that a chariot is held up, swings wide or surges."""
    found: dict[object, Event] = {}
    last: dict[int, Event] = {}
    for event in events:
        if event["kind"] == "Crash":
            found["Crash", event["lane"]] = {
                **event,
                "wrecked": event["lane"],
                "run": last[event["lane"]]["run"] + 1e-6,
            }
        if event["kind"] != "Move":
            continue
        if event["run"] >= laps:
            break
        lane, track = event["lane"], last.get(event["lane"], {"track": event["lane"]})["track"]
        moment = {"lane": lane, "run": event["run"]}
        if event["track"] == 1 < track and lane > 1:
            found.setdefault("Inside", {**moment, "kind": "Inside"})
        elif event["track"] > track:
            found.setdefault(("Wide", int(event["run"])), {**moment, "kind": "Wide"})
        elif event["lost"] >= _BADLY_HELD:
            found.setdefault(
                ("Held", int(event["run"])), {**moment, "kind": "Held", "rival": event["held_by"]}
            )
        elif event["inches"] >= _SURGE:
            found.setdefault(("Surge", int(event["run"])), {**moment, "kind": "Surge"})
        last[lane] = event
    return sorted(found.values(), key=lambda each: each["run"])


def paths(moves: Sequence[Event], laps: int) -> dict[int, list[list[float]]]:
    found: dict[int, list[list[float]]] = {
        lane: [[0, 0, lane]] for lane in sorted({move["lane"] for move in moves})
    }
    end = len(moves) + 4
    for number, move in enumerate(moves, 1):
        found[move["lane"]].append([number / end, min(move["run"], laps), move["track"]])
        if move["run"] >= laps:
            found[move["lane"]].append([(number + 4) / end, laps + 0.12, move["track"]])
    return found
