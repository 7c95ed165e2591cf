"""The commentator, over seeded games. A slice runs by default; `make sweep` runs 1,000 a rulebook."""

import os
import random
import re
from collections import Counter
from dataclasses import replace
from datetime import timedelta
from itertools import pairwise

import pytest

from bot.notices import samples
from bot.reports.renderer import Renderer
from bot.rules.rulebooks import RULEBOOKS
from tests.paper import play_games
from tests.stage import QUARTER, name

GAMES = 1000 if os.environ.get("SWEEP") == "all" else 40
SHARES = 2
FIGHTS = "attack|whip|rams|wall|prey|blows|goes for|hitting"
WINS = r"\bwins\b|to win\b|loneliest"


def told(seed, rulebook="nova-roma", field=None, form=lambda number: {}, **terms):
    chance, book = random.Random(seed), RULEBOOKS[rulebook]
    rounds = 5 if seed % 20 == 19 else 3
    size = field or (64 if rounds == 5 else chance.choice([2, 3, 5, 9, 13, 16, 16, 4 * book.largest_race]))
    terms = {
        "rerun_final": seed % 2 == 0,
        "uncover_percent": 80,
        "plotting": chance.choice([0, 0.2, 1]),
    } | terms
    played = play_games([chance.choice(book.factiones) for _ in range(size)], seed, rulebook, rounds, **terms)
    title = {"title": "Ludi", "champion": "Best Charioteer", "year": 2001}
    forms = {
        str(n): {
            "seed": n,
            "substitute": n % 7 == 0,
            "starts": n % 3,
            "wins": n % 3 // 2,
            "titles": [title] * (n == 2),
        }
        | form(n)
        for n in range(1, size + 1)
    }
    history = [
        {"record": record, "form": forms, "held": QUARTER + timedelta(days=seed, hours=seed)}
        for record, _ in played
    ]
    return Renderer().stories(replace(samples.games(book), id=f"games-{seed}"), history)


def sentences(paragraphs):
    return [each for paragraph in paragraphs for each in re.split(r"(?<=[.!?]) ", paragraph.striptags())]


def check_course(race, course):
    finish = [result["lane"] for result in race["results"] if result["place"]]
    assert course.laps[-1] == finish
    assert set(course.wrecked) == {
        result["lane"] for result in race["results"] if result["outcome"] == "accident"
    }
    for lap, order in enumerate(course.laps, 1):
        assert sorted(order) == sorted(
            [*finish, *(lane for lane, out in course.wrecked.items() if out > lap)]
        )
    for beat in course.beats:
        assert {beat.get(key) for key in ("lane", "rival")} - {None} <= set(beat["running"])
    # In the replay they cross the line in their true order.
    crossings = {}
    for lane, path in course.paths.items():
        for (t0, run0, _), (t1, run1, _) in pairwise(path):
            assert t0 <= t1 <= 1
            if run0 < len(course.laps) <= run1:
                crossings[lane] = t0 + (t1 - t0) * (len(course.laps) - run0) / (run1 - run0)
    assert sorted(crossings, key=crossings.get) == finish


def check_words(record, race, said):
    text, lanes = " ".join(said), race["lanes"]
    assert (100 <= len(text.split()) <= 200) if record["to_follow"] else len(text.split()) > 200
    assert not re.search(
        r"\b(he|she|him|his|her|hers|himself|herself|None)\b|[~{}\u2063]| [,.]|,[,.]", text, re.I
    )
    assert all(each[0].isupper() for each in said)
    assert all(lane[key] in text for lane in lanes for key in ("player", "driver", "chariot"))
    fates = Counter(lane["fate"] for lane in lanes)
    assert len([each for each in said if "murdered" in each]) == fates["murdered"]
    assert len([each for each in said if re.search("sawn|sabotaged|: sabotage", each)]) == fates["sabotaged"]
    for event in race["runnings"][-1]["events"]:
        if event["kind"] == "Clash":
            fighters = [lanes[event[key] - 1]["driver"] for key in ("lane", "rival")]
            assert any(
                all(driver in each for driver in fighters) and re.search(FIGHTS, each) for each in said
            )
    culprits = {each["culprit"] for each in record["attempts"]} & {lane["player"] for lane in lanes}
    fined = [each for each in said if re.search(r"\bfined\b|a fine\b", each)]
    assert len(fined) == len(culprits)
    assert all(any(culprit in each for each in fined) for culprit in culprits)
    winning = [
        each
        for each in said
        if re.search(WINS, each) and not re.search("yet to win|wins (on|in|to) [rpd]", each)
    ]
    first = race["results"][0]
    assert [lanes[first["lane"] - 1]["driver"] in each for each in winning] == [True] * bool(first["place"])


@pytest.mark.parametrize("share", range(SHARES))
@pytest.mark.parametrize("rulebook", RULEBOOKS)
def test_no_story_is_at_odds_with_its_events_or_tells_a_sentence_twice(rulebook, share):
    for seed in range(share, GAMES, SHARES):
        for each in told(seed, rulebook):
            mail = sentences(each.scene)
            for race in each.races:
                check_course(race.race, race.course)
                check_words(each.record, race.race, sentences(race.paragraphs))
                mail += sentences(race.paragraphs)
            assert [sentence for sentence, count in Counter(mail).items() if count > 1] == []


def whole(rounds):
    return " ".join(
        sentence for each in rounds for race in each.races for sentence in sentences(race.paragraphs)
    )


def test_the_same_games_give_the_same_text():
    assert whole(told(3)) == whole(told(3)) != whole(told(4))


def test_the_lead_changes_in_every_invented_race_of_two_or_more():
    courses = [race.course for seed in range(10) for each in told(seed, field=16) for race in each.races]
    assert all(
        len({order[0] for order in each.laps if order}) > 1 for each in courses if len(each.laps[0]) > 1
    )


@pytest.mark.parametrize(
    "words",
    [
        "rematch|score to settle|dust in|beat .* last time",
        f"top seed falls: [^.]* {name(0)}|top seed, {name(0)}, is beaten",
        "seat fell empty|substitute’s run|not even invited",
        f"last year’s Best Charioteer {name(1)}",
    ],
)
def test_the_story_knows_the_games(words):
    assert re.search(words, " ".join(whole(told(seed, field=16, plotting=0)) for seed in range(3)))
