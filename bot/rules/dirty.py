"""Dirty actions: whom they strike, and what comes of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from bot.rules.dice import Dice

FINES_FOR_A_BAN = 3


class Action(StrEnum):
    ASSASSINATION = "assassination"
    SABOTAGE = "sabotage"


SUCCESS_PERCENT = {Action.ASSASSINATION: 30, Action.SABOTAGE: 45}


class Verdict(StrEnum):
    SUCCEEDED = "succeeded"
    UNCOVERED = "uncovered"
    UNNOTICED = "unnoticed"


class Fate(StrEnum):
    """In order of rank: a chariot meets only the first that applies to it."""

    MURDERED = "murdered"
    DISQUALIFIED = "disqualified"
    SABOTAGED = "sabotaged"


@dataclass(frozen=True)
class Attempt:
    """`attacker` is None where it is not known, as in a replay of all but the uncovered attempts."""

    ticket: str
    action: Action
    victim: str
    attacker: str | None


def choose_victim(attacker: str, factio: str, races: Sequence[Mapping[str, str]], lot: Dice) -> str | None:
    """`races` map each player to their factio. None means that the order lapses."""
    own_race = next((race for race in races if attacker in race), {})
    if own_race.get(attacker) == factio:
        return None
    for among in ([own_race], races):
        victims = [player for race in among for player, colour in race.items() if colour == factio]
        if victims:
            return victims[lot.roll(len(victims)) - 1]
    return None


def is_drawn(orders: int, lot: Dice) -> bool:
    """Whether a bystander's order is carried out, as one of so many from bystanders."""
    return lot.roll(orders) == 1


def judge(action: Action, uncover_percent: int, dice: Dice) -> Verdict:
    if dice.roll(100) <= SUCCESS_PERCENT[action]:
        return Verdict.SUCCEEDED
    if uncover_percent == 100 or dice.roll(100) <= uncover_percent:
        return Verdict.UNCOVERED
    return Verdict.UNNOTICED


def fates(judged: Iterable[tuple[Attempt, Verdict]]) -> dict[str, Fate]:
    struck: list[tuple[str, Fate]] = []
    for attempt, verdict in judged:
        sabotage = attempt.action is Action.SABOTAGE
        if verdict is Verdict.SUCCEEDED:
            struck.append((attempt.victim, Fate.SABOTAGED if sabotage else Fate.MURDERED))
        elif verdict is Verdict.UNCOVERED and sabotage and attempt.attacker:
            struck.append((attempt.attacker, Fate.DISQUALIFIED))
    return {player: fate for fate in reversed(Fate) for player, met in struck if met is fate}
