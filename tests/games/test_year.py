from datetime import date, datetime, timedelta

import pytest

from bot import config
from bot.notices import mails
from bot.notices.troubles import LongOverdue
from bot.reports.dates import day
from tests.stage import EDITOR, INVITATIONS, LIST, ROME, rome, write_settings

SECOND_GAMES = '[[games]]\nid = "second"\ntitle = "Ludi Plebeii"\nentry = "open"\nfirst_race = {}\n'


def with_more(file, first_race="2002-11-13", more=""):
    file.write_text(file.read_text().replace("[games]", "[[games]]") + SECOND_GAMES.format(first_race) + more)
    return file


@pytest.mark.parametrize("typed", ["2002-11-13", '"2002-11-13"', '"13 November 2002"'])
def test_first_race_gives_the_rulebooks_calendar_and_games_may_have_rules_of_their_own(tmp_path, typed):
    file = write_settings(tmp_path, rules={"uncover_percent": 50, "rerun_final": True})
    settings = config.load(with_more(file, typed, "rules = { uncover_percent = 20 }")).choosing("second")
    assert [f"{each.when.astimezone(ROME):%d %H:%M}" for each in settings.games.calendar()] == [
        *("07 09:00", "11 23:59", "13 19:00", "13 20:30", "15 19:00", "15 20:30", "17 19:00", "17 20:30")
    ]
    assert (settings.terms["uncover_percent"], settings.terms["rerun_final"]) == (20, True)
    assert settings.games.subject == "Ludi Plebeii"


@pytest.mark.parametrize(
    ("first_race", "more", "words"),
    [
        ("2002-11-05", "", 'would overlap "maximi-2755"'),
        ('"05/12/2002"', "", "not clear as a day"),
        ("2002-12-05", "deadline = 2002-12-01", "Keep one of the two"),
        ("2002-12-05", SECOND_GAMES.format("2003-03-10"), "more than one games"),
        ("2002-12-05", "titel = 1", "games[2].titel is not a setting"),
        ("2001-12-05", "", "is past"),
    ],
)
def test_a_wrong_year_is_refused(ludi, stage, first_race, more, words):
    with_more(stage.file, first_race, more)
    assert words in ludi("check", on=stage, status=2)


def test_between_games_status_shows_the_last_and_late_games_push_the_next_back(ludi, entered):
    with_more(entered.file)
    ludi("postpone", 8, on=entered)
    entered.finish()
    ludi("foreword", "Quirites!", on=entered)
    entered.restart()
    status = ludi("status", "--json", on=entered)
    assert (status["id"], status["coming"][0]["invitations"][:16]) == ("maximi-2755", "2002-11-10T09:00")
    entered.run_to(rome("11-10 09:00"))
    assert (entered.status["id"], entered.status["next"]["due"][:10]) == ("second", "2002-11-14")
    assert mails.Opening in entered.to(LIST)[-1] and "Quirites!" in entered.to(LIST)[-1]


def test_a_clock_that_leaps_between_games_proclaims_nothing(entered):
    with_more(entered.file)
    entered.finish()
    (question,) = entered.run(entered.now + timedelta(days=365))
    assert (question.to, LongOverdue in question, entered.status["id"]) == (EDITOR, True, "maximi-2755")


def test_plan_skips_what_is_past_or_there_and_keeps_every_comment(ludi, stage):
    stage.file.write_text(before := "# mine\n" + stage.file.read_text().replace("[games]", "[games]  # ours"))
    told = ludi("plan", 2002, on=stage)
    assert stage.file.read_text().startswith(before.replace("[games]", "[[games]]"))
    assert [each.id for each in config.load(stage.file).all_games] == ["maximi-2755", "plebeii-2755"]
    assert (told.count("is past"), told.count("already")) == (5, 1)
    assert "Nothing was added" in ludi("plan", 2755, on=stage)
    assert (stage.run(INVITATIONS), stage.context.refusal) == ([], None)


def test_a_date_more_than_half_a_year_off_shows_its_year():
    now = datetime(2002, 10, 1)
    assert [day(date(2003, month, 10), now) for month in (3, 4)] == [
        "Monday 10 March",
        "Thursday 10 April 2003",
    ]
