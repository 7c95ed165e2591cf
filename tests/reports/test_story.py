"""The commentator, over seeded seasons. A slice runs by default; `make sweep` runs 1,000 games a rulebook."""

import os
import re
from collections import Counter
from itertools import chain, pairwise
from random import Random

import pytest

from bot.reports.phrase_book import built_in_phrases
from bot.rules import nova_roma
from bot.rules.rulebooks import RULEBOOKS
from bot.story.course import timeline_of
from bot.story.phrases import line_of
from bot.story.timeline import SPINA, WALL, order_at, reaches
from tests.season import read_before, season, texts_of

SEASONS = 167 if os.environ.get("SWEEP") == "all" else 5


def spot(path, time):
    for (began, *start), (ended, *end) in pairwise(path):
        if began <= time <= ended and began < ended:
            return [a + (b - a) * (time - began) / (ended - began) for a, b in zip(start, end, strict=True)]
    return path[-1][1:]


def check_timeline(race, timeline, book):
    finish = [each["lane"] for each in race["results"] if each["place"]]
    assert timeline.laps[-1] == finish
    assert sorted(finish, key=lambda lane: -timeline.paths[lane][-1][1]) == finish
    wrecks = {each.lane: each for each in timeline.moments if each.kind == "wreck"}
    assert set(wrecks) == {each["lane"] for each in race["results"] if each["outcome"] == "accident"}
    assert {lane: each.lap for lane, each in wrecks.items()} == timeline.wrecked
    for path in timeline.paths.values():
        assert all(a[0] <= b[0] and a[1] <= b[1] for a, b in pairwise(path))
    leads = [each for each in timeline.moments if each.kind in ("start", "lead", "inherits")]
    for lap, order in enumerate(timeline.laps, 1):
        assert not order or order[0] == [each.lane for each in leads if each.lap <= lap][-1]
    assert not leads or leads[0].lane == order_at(timeline.paths, 0.25)[0]
    for each in (one for one in timeline.moments if one.kind in ("wreck", "fight")):
        run, track = spot(timeline.paths[each.lane], each.time)
        assert track == pytest.approx({"spina": SPINA, "wall": WALL, "pushed": WALL}.get(each.cause, track))
        if each.rival:
            its_run, its_track = spot(timeline.paths[each.rival], each.time)
            assert abs(its_run - run) < 0.01 and abs(its_track - track) == pytest.approx(1)
            assert timeline.paths[each.rival][-1][0] >= each.time
        if each.rival and book.name == "nova-roma":
            tactics = {lane["lane"]: lane["setup"]["tactics"] for lane in race["lanes"] if lane["setup"]}
            (roll,) = [
                e["roll"]
                for e in race["runnings"][-1]["events"]
                if e["kind"] == "AccidentRoll" and e["lane"] == each.lane
            ]
            others = [value for lane, value in tactics.items() if lane not in (each.lane, each.rival)]
            assert roll > nova_roma.accident_percent(tactics[each.lane], others)


def check_standing(remark, timeline):
    """Some line of the topic has these words, and both its conditions and its place fit the lap chart."""
    ((lap, order),) = [
        (lap, order)
        for lap, order in enumerate(timeline.laps, 1)
        if order and reaches(timeline.paths[order[0]], lap) == remark["at"]
    ]
    (d, o), words = (*remark["lanes"], None)[:2], built_in_phrases()
    text = "".join(part for part in remark["parts"] if isinstance(part, str)).lower()
    (line,) = [
        line
        for line in map(line_of, words[remark["topic"]])
        if all(piece.lower() in text for piece, _ in line.pieces)
    ]
    holds = {
        "leading": order[0] == d,
        "chasing": d in order[1:],
        "last": order[-1] == d,
        "ahead": o in order[order.index(d) :],
        "behind": o in order[: order.index(d)],
        "place": words["words.ordinals"][order.index(d)] in text,
        "o_place": o and words["words.ordinals"][order.index(o)] in text,
        "lapn": words["words.numbers"][lap] in text,
    }
    assert all(holds.get(name, True) for name in line.needs), remark


def claims(each, race, timeline, remark):
    """What each topic asserts, worked out afresh from the record, the timeline and the earlier runs."""
    d, o = (*remark["lanes"], None)[:2]
    n, places = remark.get("count"), {r["lane"]: r["place"] for r in race["results"]}
    own, other = race["lanes"][d - 1], race["lanes"][(o or d) - 1]
    starts = each.ledger.careers[own["number"]].starts
    past = [run.place for run in starts]
    led = [m.lane for m in timeline.moments if m.kind in ("start", "lead", "inherits")]
    rolls = {
        e["lane"]: e["roll"] - e["percent"]
        for e in race["runnings"][-1]["events"]
        if e["kind"] == "AccidentRoll"
    }
    murdered = {c["number"] for one in each.record["races"] for c in one["lanes"] if c["fate"] == "murdered"}
    through = (places[d] or 9) <= (2 if each.record["to_follow"] else 1)
    ahead, won = (places[d] or 9) < (places.get(o) or 9), places[d] == 1
    answers = dict.fromkeys(
        ("ghost", "debut", "champion", "runner_up", "new_tactics", "escape", "bully", "last_hope", "outside"),
        through,
    )
    answers |= dict.fromkeys(
        ("streak", "bridesmaid", "drought", "first_win", "favourite", "patience", "inside", "upset", "open"),
        won,
    )
    answers |= dict.fromkeys(("revenge", "nemesis", "rivalry", "rematch"), ahead) | dict.fromkeys(
        ("jinx", "iron"), bool(places[d])
    )
    return {
        f"{name}.{word}": lambda yes=yes, word=word: yes == (word == "yes")
        for name, yes in answers.items()
        for word in ("yes", "no")
    } | {
        "race.start": lambda: d == order_at(timeline.paths, 0.25)[0],
        "race.again": lambda: led.count(d) > 1,
        "race.inherits": lambda: not places[o],
        "finish.late": lambda: won and timeline.laps[-2][0] != d,
        "finish.charge": lambda: won and timeline.laps[-2].index(d) > 1,
        "finish.close": lambda: won and places[o] == 2 and timeline.close,
        "finish.clear": lambda: won and places[o] == 2 and not timeline.close,
        "finish.throughout": lambda: {order[0] for order in timeline.laps} == {d},
        "finish.alone": lambda: timeline.laps[-1] == [d],
        "finish.nobody": lambda: not timeline.laps[-1],
        "finish.pipped": lambda: places[d] == 2 and d in led,
        "finish.second": lambda: places[d] == 2,
        "finish.faded": lambda: d in led and places[d] > 2,
        "finish.behind": lambda: d not in led and places[d] > 2,
        "finish.both": lambda: 2 < places[d] < places[o],
        "bridge.through": lambda: places[d] == 2 and through,
        "bridge.ahead": lambda: ahead and not won,
        "gates.fined": lambda: (
            not (
                {part[1] for part in remark["parts"] if not isinstance(part, str)} - {own["number"]}
                & murdered
                and re.search("survived|alive|escaped|quite well", str(remark["parts"]))
            )
        ),
        "dice.escape": lambda: rolls[d] == n,
        "dice.unlucky": lambda: rolls[d] + n == 1,
        "wreck.sabotage": lambda: own["fate"] == "sabotaged",
        "gates.murdered": lambda: own["fate"] == "murdered",
        "murdered.open": lambda: other["fate"] == "murdered",
        "disqualified.open": lambda: other["fate"] == "disqualified",
        "streak.open": lambda: past[-n:] == [1] * n and past[-n - 1 : -n] != [1],
        "jinx.open": lambda: past[-n:] == [None] * n,
        "bridesmaid.open": lambda: past[-n:] == [2] * n,
        "iron.open": lambda: all(past[-n:]),
        "first_win.open": lambda: len(past) == n and 1 not in past,
        "drought.open": lambda: past[-n - 1] == 1 and 1 not in past[-n:],
        "debut.open": lambda: not past,
        "revenge.open": lambda: other["number"] in [run.wrecked_by for run in starts],
        "team_mates.open": lambda: own["factio"] == other["factio"],
        "upset.open": lambda: other["setup"] is not None,
    }


@pytest.mark.parametrize("share", range(2))
@pytest.mark.parametrize("rulebook", RULEBOOKS)
def test_every_claim_holds_and_every_starter_gets_a_moment(rulebook, share):
    book = RULEBOOKS[rulebook]
    for seed in range(share, SEASONS, 2):
        size = (16, 4 * book.largest_race, 5, 16, 9, 2, 16, 40)[seed % 8]
        for each in season(
            seed, rulebook, size, (0.12, 0, 0.9)[seed % 3], rerun_final=seed % 2 == 0, uncover_percent=80
        ):
            assert not re.search(r"[{}~]|  |\b(\w+) \1\b|(^|[.!?] )[a-z]", "|".join(texts_of(each)))
            for race, stored, told in zip(
                each.record["races"], each.story["races"], each.told.races, strict=True
            ):
                check_timeline(race, told.timeline, book)
                remarks = [remark for paragraph in stored["paragraphs"] for remark in paragraph]
                for remark in remarks:
                    assert claims(each, race, told.timeline, remark).get(remark["topic"], lambda: True)(), (
                        remark
                    )
                for remark in (one for one in remarks if one["topic"].endswith(".mid")):
                    check_standing(remark, told.timeline)
                ending = [one for one in remarks if one["topic"].startswith(("finish.", "wreck."))]
                named = {part[1] for one in ending for part in one["parts"] if not isinstance(part, str)}
                assert named >= {lane["number"] for lane in race["lanes"] if lane["setup"] is not None}
                calls = [time for time, _ in told.calls]
                assert all(0 <= time <= 1 for time in calls)
                assert not each.record["to_follow"] or len(" ".join(told.paragraphs).split()) <= 225


@pytest.mark.parametrize("rulebook", RULEBOOKS)
def test_a_season_repeats_no_joke_and_under_a_tenth_of_its_longer_sentences(rulebook):
    rounds = list(season(1, rulebook))
    plain = {
        line_of(line).key for lines in built_in_phrases().values() for line in lines if line.startswith("~")
    }
    said = Counter(key for each in rounds for key in each.story["said"] if key not in plain)
    assert (max(said.values()), read_before(rounds, 8) < 0.1) == (1, True)
    opened = {
        one["topic"] for each in rounds for race in each.story["races"] for one in chain(*race["paragraphs"])
    }
    assert len({topic for topic in opened if topic.endswith(".open")}) >= 12


def test_a_patient_driver_does_not_lead_the_first_lap_of_eager_ones():
    for each in season(2, "nova-roma"):
        for told in each.told.races:
            tactics = {lane["lane"]: lane["setup"]["tactics"] for lane in told.race["lanes"] if lane["setup"]}
            first = min(tactics, key=lambda lane, told=told: reaches(told.timeline.paths[lane], 1))
            assert tactics[first] != 1 or set(tactics.values()) == {1}


@pytest.mark.parametrize("rulebook", RULEBOOKS)
def test_a_race_that_nobody_starts_has_an_empty_timeline(rulebook):
    lanes = [{"lane": 1, "setup": None, "fate": "murdered"}]
    race = {"lanes": lanes, "runnings": [{"events": []}], "results": [{"lane": 1, "place": None}]}
    timeline = timeline_of(race, RULEBOOKS[rulebook], Random(0))
    assert (timeline.paths, timeline.moments, timeline.laps[-1]) == ({}, [], [])


def test_two_drivers_who_earn_one_kind_of_epithet_get_different_names():
    *_, last = season(1, "nova-roma")
    earned = [each for career in last.ledger.careers.values() for each in career.epithets.values()]
    assert len({each.kind for each in earned}) < len(earned)
    assert len({each.worded(built_in_phrases()) for each in earned}) == len(earned)


def test_a_driver_keeps_an_epithet_in_every_later_story():
    kept = [
        f"{lane['driver']} {epithet.worded(built_in_phrases())}" in " ".join(told.paragraphs)
        for each in season(1, "nova-roma")
        for told in each.told.races
        for lane in told.race["lanes"]
        if (epithet := each.ledger.careers[lane["number"]].epithet(lane["driver"]))
    ]
    assert kept and all(kept)
