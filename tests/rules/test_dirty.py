import pytest

from bot.rules.dice import TypedDice
from bot.rules.dirty import Action, Attempt, Fate, Verdict, choose_victim, fates, judge

KILL, SAW = Action.ASSASSINATION, Action.SABOTAGE
RACES = [{"a": "green", "b": "red", "c": "red"}, {"d": "red", "e": "blue"}, {"f": "blue"}]


@pytest.mark.parametrize(("action", "highest"), [(KILL, 30), (SAW, 45)])
def test_an_attempt_succeeds_up_to_its_percentage_and_is_uncovered_above(action, highest):
    assert judge(action, 100, TypedDice([highest])) is Verdict.SUCCEEDED
    assert judge(action, 100, TypedDice([highest + 1])) is Verdict.UNCOVERED


def test_a_setting_lets_failures_go_unnoticed():
    assert judge(SAW, 40, TypedDice([99, 40])) is Verdict.UNCOVERED
    assert judge(SAW, 40, TypedDice([99, 41])) is Verdict.UNNOTICED


def test_the_victim_is_in_the_attackers_own_race_by_lot():
    assert [choose_victim("a", "red", RACES, TypedDice([n])) for n in (1, 2)] == ["b", "c"]
    assert choose_victim("e", "red", RACES, TypedDice([1])) == "d"


def test_failing_that_the_victim_is_anywhere_in_the_round():
    assert [choose_victim("a", "blue", RACES, TypedDice([n])) for n in (1, 2)] == ["e", "f"]


@pytest.mark.parametrize("factio", ["white", "red"])
def test_an_order_against_an_absent_or_ones_own_factio_lapses_without_a_roll(factio):
    assert choose_victim("b", factio, RACES, TypedDice([])) is None


def met(*attempts):
    return fates(
        (Attempt("t", action, victim, attacker), verdict) for attacker, action, victim, verdict in attempts
    )


def test_an_uncovered_saboteur_does_not_start_but_an_uncovered_assassin_does():
    assert met(("a", SAW, "b", Verdict.UNCOVERED), ("c", KILL, "d", Verdict.UNCOVERED)) == {
        "a": Fate.DISQUALIFIED
    }


def test_an_unnoticed_failure_changes_nothing():
    assert met(("a", SAW, "b", Verdict.UNNOTICED)) == {}


def test_a_murdered_drivers_owner_still_strikes():
    both = met(("a", KILL, "b", Verdict.SUCCEEDED), ("b", SAW, "a", Verdict.SUCCEEDED))
    assert both == {"a": Fate.SABOTAGED, "b": Fate.MURDERED}


@pytest.mark.parametrize("order", [1, -1])
def test_not_starting_outranks_sabotage(order):
    sawn, killed = ("a", SAW, "b", Verdict.SUCCEEDED), ("c", KILL, "b", Verdict.SUCCEEDED)
    caught = ("b", SAW, "a", Verdict.UNCOVERED)
    assert met(*[sawn, killed][::order]) == {"b": Fate.MURDERED}
    assert met(*[sawn, caught][::order]) == {"b": Fate.DISQUALIFIED}
    assert met(*[killed, caught][::order]) == {"b": Fate.MURDERED}
