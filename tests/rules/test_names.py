import pytest

from bot.rules.names import name_key, name_problem


@pytest.mark.parametrize(
    "name", ["Cæcilius Núñez", "Κεραυνός", "<b>x</b>", "x" * 100, "🐎", "Fast @ Furious", "می\u200cرود"]
)
def test_any_visible_text_is_a_name(name):
    assert name_problem("driver", name) is None


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("x" * 101, "name_too_long"),
        ("a\nBcc: x", "name_has_controls"),
        ("a\u202eb", "name_has_controls"),
        ("a\u2028b", "name_has_controls"),
        ("me@example.org", "name_is_address"),
        ("...", "name_is_empty"),
    ],
)
def test_what_could_break_a_report_is_no_name(name, code):
    problem = name_problem("driver", name)
    assert (problem.code, problem.field) == (code, "driver")


def test_case_accents_and_punctuation_do_not_make_another_name():
    assert name_key("M. Núñez  Celer") == name_key("m nunez celer") == "mnunezceler"
    assert name_key("Celer 1") != name_key("Celer 2")
