"""What all the public records say of each player. Players are known by their numbers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from bot.rules.names import name_key
from bot.rules.record import RaceRecord, Record
from bot.rules.rulebooks import RULEBOOKS
from bot.story import causes
from bot.story.phrases import Book


@dataclass(frozen=True)
class Run:
    """One player's part in one race."""

    games: str
    round: str
    race: int
    driver: str
    factio: str
    style: str
    place: int | None
    outcome: str
    points: int
    wrecked_by: int | None

    @property
    def is_title(self) -> bool:
        return (self.round, self.place) == ("final", 1)


class Epithet(NamedTuple):
    kind: str
    number: int  # how many drivers have earned one of that kind before

    def worded(self, book: Book) -> str:
        names = book[f"words.{self.kind}"]
        return names[self.number % len(names)]


@dataclass
class Career:
    runs: list[Run] = field(default_factory=list)
    ahead_of: Counter[int] = field(default_factory=Counter)  # in races that both started
    victims: Counter[int] = field(default_factory=Counter)
    epithets: dict[str, Epithet] = field(default_factory=dict)  # by driver's key

    @property
    def starts(self) -> list[Run]:
        return [run for run in self.runs if run.outcome in ("finished", "accident")]

    @property
    def wins(self) -> int:
        return sum(run.place == 1 for run in self.runs)

    @property
    def titles(self) -> list[Run]:
        return [run for run in self.runs if run.is_title]

    @property
    def wrecks(self) -> int:
        return sum(run.outcome == "accident" for run in self.runs)

    def lately(self, test: Callable[[Run], bool], driver: str | None = None) -> int:
        """How many starts in a row, up to the latest, pass the test; of one driver, if one is named."""
        return len(
            list(
                takewhile(
                    lambda run: test(run) and (not driver or _same(run.driver, driver)), reversed(self.starts)
                )
            )
        )

    def longest(self, test: Callable[[Run], bool]) -> int:
        return max(map(len, "".join("x" if test(run) else " " for run in self.starts).split()), default=0)

    def only_drove(self, driver: str) -> bool:
        """Whether the stable's whole career is this driver's."""
        return all(_same(run.driver, driver) for run in self.runs)

    def murder_of(self, driver: str) -> Run | None:
        return next(
            (run for run in self.runs if run.outcome == "murdered" and _same(run.driver, driver)), None
        )

    def epithet(self, driver: str) -> Epithet | None:
        return self.epithets.get(name_key(driver))


class Ledger:
    def __init__(self) -> None:
        self.careers: defaultdict[int, Career] = defaultdict(Career)
        self.last_final: list[int] = []  # its finishers
        self._named: Counter[str] = Counter()

    def add(self, record: Record) -> dict[int, Epithet]:
        """Records are added in the order of their races. Returns the epithets that this one earns."""
        for race in record["races"]:
            self._add_race(record, race)
        earned = {}
        for chariot in record["field"]:
            career, driver = self.careers[chariot["number"]], chariot["driver"]
            if not career.epithet(driver) and (kind := next(_deserved(career, driver), None)):
                earned[chariot["number"]] = career.epithets[name_key(driver)] = Epithet(
                    kind, self._named[kind]
                )
                self._named[kind] += 1
        return earned

    def _add_race(self, record: Record, race: RaceRecord) -> None:
        book, numbers = (
            RULEBOOKS[record["rulebook"]],
            {lane["lane"]: lane["number"] for lane in race["lanes"]},
        )
        styles = causes.styles(race, book)
        blamed = {
            each.lane: numbers[each.rival]
            for each in causes.incidents(race, book)
            if each.rival and each.wrecked
        }
        for rank, result in enumerate(race["results"]):
            lane = race["lanes"][result["lane"] - 1]
            career, culprit = self.careers[lane["number"]], blamed.get(lane["lane"])
            career.runs.append(
                Run(
                    record["games"],
                    record["round"],
                    race["number"],
                    lane["driver"],
                    lane["factio"],
                    styles.get(lane["lane"], ""),
                    result["place"],
                    result["outcome"],
                    result["points"],
                    culprit,
                )
            )
            if result["place"]:
                career.ahead_of.update(
                    numbers[each["lane"]] for each in race["results"][rank + 1 :] if each["lane"] in styles
                )
            if culprit:
                self.careers[culprit].victims[lane["number"]] += 1
        if not record["to_follow"]:
            self.last_final = [numbers[each["lane"]] for each in race["results"] if each["place"]]


def _deserved(career: Career, driver: str) -> Iterator[str]:
    own = [run for run in career.runs if _same(run.driver, driver)]
    deserved = {
        "ghost": bool(career.murder_of(driver)) and own[-1].place == 1,
        "crowned": sum(run.is_title for run in own) >= 2,
        "swift": career.lately(lambda run: run.place == 1, driver) >= 4,
        "wrecker": career.only_drove(driver) and career.victims.total() >= 3,
        "splinters": career.lately(lambda run: not run.place, driver) >= 3,
        "shadow": career.lately(lambda run: run.place == 2, driver) >= 3,
        "upright": career.lately(lambda run: bool(run.place), driver) >= 12,
    }
    return (kind for kind, holds in deserved.items() if holds)


def _same(driver: str, other: str) -> bool:
    return driver == other or name_key(driver) == name_key(other)
