"""Has the commentator tell the finished rounds, from their public records alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from jinja2 import Environment
from markupsafe import Markup

from bot.notices.views import GamesView
from bot.reports.course import Course, course
from bot.reports.voice import FILLER, SOFT_COMMA, Voice
from bot.rules.record import Lane, RaceRecord, Record
from bot.rules.round import qualifiers, winner

HEAT_WORDS = (130, 190)
FINAL_WORDS = (240, 380)


@dataclass(frozen=True)
class ToldRace:
    race: RaceRecord
    course: Course
    paragraphs: list[Markup]


@dataclass(frozen=True)
class ToldRound:
    record: Record
    scene: list[Markup]
    races: list[ToldRace]
    winner: Lane | None
    qualifiers: list[Lane]


def tell(environment: Environment, games: GamesView, history: Sequence[Mapping[str, Any]]) -> list[ToldRound]:
    """Always from the first round on, so that a round reads the same in its mail and on the site."""
    voice = Voice(games.id)
    shared = {"games": games, "voice": voice, "filler": FILLER, "comma": SOFT_COMMA}
    book = environment.get_template(f"rulebooks/{games.book.name}/story.html")
    patient = getattr(book.make_module(shared), "patient", ())
    told = []
    for number, each in enumerate(history):
        record: Record = each["record"]
        voice.new_mail()
        facts = {**shared, **each, "earlier": [earlier["record"] for earlier in history[:number]]}
        environment.get_template("story/scene.html").render(facts)
        scene = voice.told(0, 100)
        races = []
        for race in record["races"]:
            names = [lane["player"] for lane in race["lanes"]]
            run = course(race, games.book.laps, patient, f"{games.id} {record['round']} {names}")
            environment.get_template("story/race.html").render(facts, race=race, course=run)
            races.append(
                ToldRace(race, run, voice.told(*(HEAT_WORDS if record["to_follow"] else FINAL_WORDS)))
            )
        told.append(ToldRound(record, scene, races, winner(record), qualifiers(record)))
    return told
