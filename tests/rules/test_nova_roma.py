from collections import Counter

import pytest

from bot.rules.dice import DiceError, SeededDice, TypedDice
from bot.rules.nova_roma import (
    RULEBOOK,
    Chance,
    FinishRoll,
    accident_percent,
    accident_percents,
    chances_to_win,
    race,
)
from bot.rules.odds import odds
from bot.rules.rulebook import Starter


def starters(*tactics):
    return [Starter(lane, {"tactics": own}) for lane, own in enumerate(tactics, 1)]


@pytest.mark.parametrize(
    ("tactics", "alone", "with_lash", "with_wall", "bonus"),
    [
        (1, 15, 25, 25, 6),
        (2, 20, 35, 35, 8),
        (3, 10, 10, 10, 0),
        (4, 15, 25, 15, 2),
        (5, 15, 15, 25, 2),
        (6, 5, 20, 20, 4),
    ],
)
def test_the_table_of_tactics(tactics, alone, with_lash, with_wall, bonus):
    assert [accident_percent(tactics, rivals) for rivals in ([1, 2, 3, 6], [4], [5])] == [
        alone,
        with_lash,
        with_wall,
    ]
    assert chances_to_win([7], [tactics]) == [50 + bonus]


def test_a_chariots_own_tactics_do_not_press_it():
    assert accident_percents([4, 5, 3]) == [15, 15, 10]
    assert accident_percents([4, 4, 5]) == [25, 25, 15]


def test_known_chances_to_win():
    assert chances_to_win([6, 5, 4, 2], [3] * 4) == [18, 15, 12, 6]
    assert chances_to_win([6, 5, 4, 2], [2, 4, 3, 6]) == [26, 17, 12, 10]


def test_halves_round_up():
    assert chances_to_win([1, 3], [3, 3]) == [13, 38]


def test_ranges_are_consecutive_in_lane_order():
    run = race(starters(2, 4, 3, 6), TypedDice([50, 50, 50, 50, 6, 5, 4, 2, 25, 30, 44]))
    ranges = [(each.low, each.low + each.chance - 1) for each in run.events if isinstance(each, Chance)]
    assert ranges == [(1, 26), (27, 43), (44, 55), (56, 65)]
    assert run.order == [1, 2, 3, 4]


def test_a_roll_in_no_range_or_in_a_placed_one_is_rolled_again():
    dice = TypedDice([50, 50, 50, 50, 6, 5, 4, 2, 66, 65, 56, 43, 27, 26])
    run = race(starters(2, 4, 3, 6), dice)
    assert (run.order, dice.left) == ([4, 2, 1, 3], [])
    assert [each.lane for each in run.events if isinstance(each, FinishRoll)] == [None, 4, None, 2, None, 1]


def test_a_roll_at_the_percentage_is_an_accident():
    assert race(starters(3, 3), TypedDice([10, 11, 5])).order == [2]


def test_a_race_can_have_no_finisher():
    assert race(starters(3, 3), TypedDice([1, 1])).order == []


def test_a_sabotaged_chariot_crashes_and_still_presses_the_others():
    field = [Starter(1, {"tactics": 4}, sabotaged=True), Starter(2, {"tactics": 6})]
    assert race(field, TypedDice([100, 20])).order == []


def test_final_tactics_serve_only_in_the_final_and_default_to_the_first():
    both = {"tactics": 2, "final_tactics": 6, "driver": "Diocles"}
    assert RULEBOOK.setup(both, final=False) == {"tactics": 2}
    assert RULEBOOK.setup(both, final=True) == {"tactics": 6}
    assert RULEBOOK.setup({"tactics": 2}, final=True) == {"tactics": 2}


@pytest.mark.parametrize(
    ("rolls", "words"),
    [([50], "another roll: number 2, a d10"), ([50, 11], "cannot be 11"), ([0], "cannot be 0")],
)
def test_typed_rolls_must_fit_their_dice(rolls, words):
    with pytest.raises(DiceError, match=words):
        race(starters(3), TypedDice(rolls))


@pytest.mark.parametrize(
    ("tactics", "win", "top_two"),
    [
        ([3, 3, 3, 3], [0.24998] * 4, None),
        ([1, 2, 3, 6], [0.26047, 0.26268, 0.20195, 0.27475], [0.51180, 0.50356, 0.42631, 0.55238]),
        ([2, 4, 3, 6], [0.23529, 0.25561, 0.24834, 0.25972], None),
    ],
)
def test_exact_chances(tactics, win, top_two):
    exact = odds(tactics)
    assert [each.win for each in exact] == pytest.approx(win, abs=6e-6)
    assert top_two is None or [each.top_two for each in exact] == pytest.approx(top_two, abs=6e-6)


def test_a_lone_starter_wins_unless_it_crashes():
    (alone,) = odds([2])
    assert (alone.tactics, alone.accident, alone.win, alone.top_two) == pytest.approx((2, 0.2, 0.8, 0.8))


def test_the_real_race_agrees_with_the_exact_chances():
    dice, wins, places, races = SeededDice(b"seed", "simulation"), Counter(), Counter(), 20_000
    for _ in range(races):
        order = race(starters(2, 4, 3, 6), dice).order
        wins.update(order[:1])
        places.update(order[:2])
    for lane, exact in enumerate(odds([2, 4, 3, 6]), 1):
        # Three and a half standard errors.
        assert wins[lane] / races == pytest.approx(exact.win, abs=0.011)
        assert places[lane] / races == pytest.approx(exact.top_two, abs=0.0125)
