import pytest

from bot.mailtext import Line, Opened, Source, open_text
from bot.reading import Doubt, Extra, Situation, read, read_mail, read_text
from bot.rules.nova_roma import RULEBOOK
from tests.reading.test_orders import summary

ENTRY = {"driver": "Pontius", "chariot": "Aquila", "tactics": 4, "final_tactics": 5, "factio": "green"}
ENTERED = Situation(name="Titus Livius Macer", entry=ENTRY)
CONFIRMATION = (
    "\n\n> Driver: Pontius\n> Chariot: Aquila\n> Tactics: 4 (lash the rivals)\n> Factio: green (Praesina)"
)


def said(text, situation=ENTERED):
    return summary(read_text(text, RULEBOOK, situation))


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("Replace Pontius with Philo", "driver=Philo"),
        ("Columba instead of Aquila, please", "chariot=Columba"),
        ("Pontius has a cold. Could you put Philo in?", "driver=Philo"),
        ("About the final. Tactics 2.", "final_tactics=2"),
        ("Switch me from 5 to 1", "final_tactics=1"),
        ("I belong to the Blues", "factio=blue"),
        ("Final tactics: same", "final_tactics=4"),
    ],
)
def test_the_standing_entry_tells_what_a_change_means(text, order):
    assert said(text) == f"proposed: {order}"


def test_the_quoted_confirmation_serves_where_no_entry_is_known():
    assert said(f"Swap Aquila for Columba{CONFIRMATION}", Situation()) == "proposed: chariot=Columba"


def test_a_value_below_a_quoted_line_is_for_that_line():
    assert said("> Tactics: 4 (lash the rivals)\nThat ought to be 1.") == "proposed: tactics=1"


def test_naming_ones_own_driver_orders_nothing():
    assert said("My driver is Pontius, and he cannot lose.") == ""


@pytest.mark.parametrize("text", ["Tactics: 3", "I will use 3", "3"])
def test_once_the_racing_has_begun_new_tactics_are_proposed_for_the_final(text):
    assert said(text, Situation(entry=ENTRY, next_round="semi")) == "proposed: final_tactics=3"


@pytest.mark.parametrize(
    ("text", "order"),
    [("red", "factio=red"), ("4", "tactics=4"), ("Columba\n\nThanks\nTitus", "chariot=Columba")],
)
def test_a_bare_value_fills_the_one_gap_that_it_fits(text, order):
    assert said(text, Situation(entry={"driver": "Pontius"})) == f"proposed: {order}"


def test_a_bare_name_that_fits_two_gaps_gets_a_question():
    assert said("Columba", Situation(entry={"tactics": 2})) == "?unclear_line"


@pytest.mark.parametrize("name", ["Macer", "T. Livius", "Titus Livuis Macer", "Titus Livius Macer Gallicus"])
def test_short_forms_and_slips_of_the_listed_name_are_the_same_person(name):
    assert read_text(f"Name: {name}\nTactics: 3", RULEBOOK, ENTERED).certain


@pytest.mark.parametrize(
    "start", ["Name: Livia Drusilla", "Name: Tita Livia", "My wife's entry:", "Livia asks me to enter her."]
)
def test_another_persons_lines_fill_no_blank(start):
    reading = read_text(f"{start}\nDriver: Camilla", RULEBOOK, ENTERED)
    assert (Doubt.ANOTHER_PERSON in reading.doubts, reading.labelled) == (True, {})
    assert reading.fields["driver"] == "Camilla"


def test_only_clean_labelled_lines_may_fill_blanks_amid_talk():
    reading = read_text("What a day.\nDriver: Philo\nChariot: maybe Columba\nI race for the Reds.", RULEBOOK)
    assert reading.fields == {"driver": "Philo", "chariot": "Columba", "factio": "red"}
    assert (reading.labelled, reading.certain) == ({"driver": "Philo"}, False)


def test_lines_behind_the_writers_own_marks_are_only_proposed():
    class Marked(Opened):
        def lines(self, own_mails=()):
            return [Line("Driver: Philo", Source.DOUBTFUL), Line("I withdraw", Source.DOUBTFUL)]

    reading = read(Marked(open_text("").envelope), RULEBOOK, ENTERED)
    assert (summary(reading), reading.labelled) == ("proposed: driver=Philo", {})


@pytest.mark.parametrize("between", ["\n\n", "\n\nAnd a second chariot:\n"])
def test_a_second_chariot_does_not_mix_into_the_first(between):
    reading = read_text(
        f"Driver: Philo\nChariot: Nox{between}Driver: Hylas\nChariot: Lux\nFactio: red", RULEBOOK
    )
    assert (reading.fields, reading.extras) == (
        {"driver": "Philo", "chariot": "Nox"},
        (Extra.SECOND_CHARIOT,),
    )
    assert reading.not_taken == ("Driver: Hylas", "Chariot: Lux", "Factio: red")


def test_sesterces_and_a_defence_are_noted():
    reading = read_text("Tactics: 2\nI spend 50 sesterces on a bodyguard.", RULEBOOK)
    assert (reading.fields, reading.extras) == ({"tactics": 2}, (Extra.SESTERCES, Extra.DEFENCE))


@pytest.mark.parametrize(
    "text", ["I might withdraw later.", "Horses: Nix and Luna", "I want to change my driver."]
)
def test_what_looks_like_an_order_and_is_not_taken_is_quoted(text):
    reading = read_text(f"Tactics: 2\n{text}", RULEBOOK)
    assert (reading.fields, reading.not_taken) == ({"tactics": 2}, (text,))


@pytest.mark.parametrize(
    ("text", "cheering"),
    [
        ("Thanks!", True),
        ("Go Greens! Kill the Blues!", True),
        ("Thanks, but why?", False),
        ("It rains.", False),
    ],
)
def test_only_thanks_and_cheers_are_cheering(text, cheering):
    assert read_text(text, RULEBOOK).cheering is cheering


def test_a_goodbye_draws_no_hint_at_sabotage():
    reading = read_text("Please, sabotage. Goodbye, and until next year.", RULEBOOK)
    assert (reading.leaving, reading.problems) == (True, ())


@pytest.mark.parametrize(("body", "certain"), [("", True), ("Lovely weather here.", False)])
def test_an_order_in_the_subject_is_certain_only_above_an_empty_body(body, certain):
    reading = read_mail(f"Subject: I withdraw\n\n{body}".encode(), RULEBOOK)
    assert (len(reading.orders), reading.certain) == (1, certain)
