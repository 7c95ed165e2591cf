import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.rules.record import RECORD_VERSION
from bot.rules.replay import NewerRecordError, RecordError, differences
from bot.rules.rulebooks import RULEBOOKS
from tests.paper import play_games
from tests.stage import COLOURS

RECORD = play_games(COLOURS * 4, 1, plotting=0.6)[0][0]


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from leaves(value[key], (*path, key))
    else:
        yield path, value


def changed(path, value):
    record = place = copy.deepcopy(RECORD)
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = value
    return record


def verifies(record):
    try:
        return not differences(record)
    except RecordError:
        return False


@settings(max_examples=30)
@given(st.sampled_from(list(RULEBOOKS)), st.integers(2, 16), st.integers())
def test_every_record_verifies(rulebook, field, seed):
    colours = (RULEBOOKS[rulebook].factiones * 4)[:field]
    for record, _ in play_games(colours, seed, rulebook, uncover_percent=60, rerun_final=True):
        assert differences(json.loads(json.dumps(record))) == []


def test_any_changed_seed_roll_or_result_fails():
    decided = {"seed", "seed_hash", "draw_rolls", "roll", "verdict", "runnings", "results", "fate", "lane"}
    places = [(path, value) for path, value in leaves(RECORD) if decided & set(path)]
    assert len(places) > 300
    for path, value in places:
        other = value + 1 if isinstance(value, int) and not isinstance(value, bool) else not value
        if isinstance(value, str):
            other = ("1" if value[0] == "0" else "0") + value[1:]
        assert not verifies(changed(path, other)), path


def without(key):
    return {each: value for each, value in RECORD.items() if each != key}


def test_only_the_version_may_be_missing_from_a_record():
    assert [key for key in RECORD if verifies(without(key))] == ["version"]


def test_a_newer_version_is_refused_before_anything_else_is_read():
    with pytest.raises(NewerRecordError):
        differences({"version": RECORD_VERSION + 1})


def test_a_difference_names_its_place():
    roll = RECORD["attempts"][0]["roll"]
    assert differences(changed(("attempts", 0, "roll"), 0)) == [("attempts[1].roll", 0, roll)]
    assert differences({**RECORD, "races": RECORD["races"] + RECORD["races"][:1]}) == [
        ("the length of races", 5, 4)
    ]


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        (("seed",), "00", "64 hex digits"),
        (("round",), "final", "misnamed"),
        (("to_follow",), 10**9, "misnamed"),
        (("field",), RECORD["field"] + RECORD["field"][:1], "does not fit"),
        (("field", 0), RECORD["field"][1], "stands in it twice"),
        (("attempts", 0), RECORD["attempts"][1], "one twice"),
        (("attempts", 0, "victim"), "Nemo", "outsider"),
        (("attempts", 0, "culprit"), "Nemo", "outsider"),
        (("attempts", 0), RECORD["attempts"][0] | {"verdict": "uncovered", "culprit": None}, "no culprit"),
        (("races", 0, "lanes", 0, "setup"), {"tactics": 7}, "the rules forbid"),
        (("races", 0, "lanes", 0, "setup"), {}, "the rules forbid"),
        (("rulebook",), "chess", "malformed"),
        *((("version",), version, "its version") for version in (0, "2", 2.0, True, None)),
    ],
)
def test_what_could_not_have_been_played_is_refused(path, value, words):
    with pytest.raises(RecordError, match=words):
        differences(changed(path, value))
