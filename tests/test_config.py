from datetime import UTC, datetime
from pathlib import Path

import pytest

from bot import config
from tests.stage import BOT, FINAL, QUARTER, SEMI, rome, rounds_from, write_settings

EXAMPLE = Path(__file__).parents[1] / "config.example.toml"


def fault(path):
    with pytest.raises(config.SettingsError) as caught:
        config.load(path)
    return str(caught.value)


def rewritten(tmp_path, old, new):
    path = write_settings(tmp_path)
    path.write_text(path.read_text().replace(old, new))
    return path


def test_the_example_is_valid_and_its_dates_are_rome_time():
    dates = config.load(EXAMPLE).games.calendar()
    assert [each.when.hour for each in dates[:3]] == [7, 21, 18]


def test_paths_are_relative_to_the_file(tmp_path):
    storage = config.load(write_settings(tmp_path)).storage
    assert (storage.database, storage.site) == (tmp_path / "ludi.sqlite3", tmp_path / "site")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"games": {"id": None}}, "games.id is missing"),
        ({"games": {"id": "../up"}}, "games.id: use up to 60 letters"),
        ({"games": {"titel": "x"}}, "games.titel is not a setting. Did you mean title?"),
        ({"games": {"editors": []}}, "games.editors stands in the wrong section"),
        ({"games": {"title": "a\nBcc: b"}}, "games.title: write one line"),
        ({"games": {"rulebook": "chess"}}, "choose one of nova-roma"),
        ({"games": {"timezone": "Rome"}}, "games.timezone"),
        ({"games": {"deadline": "01/11/2002"}}, "games.deadline: 01/11/2002 is not clear"),
        ({"games": {"rounds": []}}, "games.rounds is empty"),
        ({"games": {"rounds": [{"start": QUARTER}]}}, "games.rounds[1].results is missing"),
        (
            {"games": {"rounds": rounds_from(SEMI, QUARTER, FINAL)}},
            "games.rounds[2].start (28 October 2002, 19:00) must come after",
        ),
        ({"games": {"deadline": rome("10-27 02:30")}}, "hour that summer time repeats"),
        ({"games": {"invitations": rome("03-31 02:30")}}, "hour that summer time skips"),
        ({"mail": {"list": "forum"}}, 'mail.list: "forum" is not a mail address'),
        ({"mail": {"editors": [BOT.upper()]}}, "mail.editors holds the bot's own address"),
        (
            {"imap": {"host": "imap.example.org"}},
            'imap: security = "none" is only for a server on this machine',
        ),
        ({"imap": {"username": None}}, "imap.username is missing"),
        ({"smtp": {"port": "many"}}, "smtp.port: it should be a valid integer"),
        ({"smtp": {"password_command": "pass show ludi"}}, "smtp.password_command: write a list"),
    ],
)
def test_a_wrong_setting_is_named_with_its_cure(tmp_path, changes, words):
    (line,) = fault(write_settings(tmp_path, **changes)).split("\n")
    assert line.startswith("ludi.toml: ")
    assert words in line


def test_a_password_in_the_file_is_refused_and_not_repeated(tmp_path):
    message = fault(write_settings(tmp_path, imap={"password": "hunter2"}))
    assert "password_env" in message
    assert "hunter2" not in message


def test_a_file_that_is_missing_broken_or_not_utf8_is_explained(tmp_path):
    assert "no such file" in fault(tmp_path / "ludi.toml")
    assert "line 2" in fault(rewritten(tmp_path, '"maximi-2755"', "“maximi”"))
    (tmp_path / "ludi.toml").write_text("id = 1", encoding="utf-16")
    assert "not UTF-8" in fault(tmp_path / "ludi.toml")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[games]", "\ufeff[games]"),
        ("\n", "\r\n"),
        ("2002-10-26 23:59:00", '"2002-10-26 23:59"'),
        ("2002-10-26 23:59:00", "2002-10-26T21:59:00Z"),
        (f'address = "{BOT}"', f'address = "Ludi <{BOT.upper()}>"'),
        ('["editor@example.org"]', '"editor@example.org"'),
        ("[games]", '[games]\nrulebook = "Nova-Roma"\ntimezone = "europe/rome"'),
    ],
)
def test_other_spellings_give_the_same_settings(tmp_path, old, new):
    clean, other = config.load(write_settings(tmp_path)), config.load(rewritten(tmp_path, old, new))
    assert (other.games.calendar(), other.mail, other.terms) == (
        clean.games.calendar(),
        clean.mail,
        clean.terms,
    )


def test_a_deadline_without_a_time_is_the_end_of_that_day(tmp_path):
    games = config.load(rewritten(tmp_path, "2002-10-26 23:59:00", "2002-10-26")).games
    assert games.calendar()[1].when == datetime(2002, 10, 26, 21, 59, 59, tzinfo=UTC)


def test_points_can_be_set_for_one_round(tmp_path):
    terms = config.load(write_settings(tmp_path, rules={"points": {"final": [20, 10, 5]}})).terms
    assert terms["points"] == {"quarter": [2, 1], "semi": [6, 4], "final": [20, 10, 5]}


@pytest.mark.parametrize(
    ("more", "cure"),
    [
        ('[[games]]\nid = "next"', "the first one too"),
        ('[games]\nid = "next"', "the first one too"),
        ("[mail]", "in the file twice"),
        ("[rules]\ndirty_actions = False", "true or false"),
        ('[storage]\nsite = "C:\\Users\\me\\site"', "write / in place"),
        ("[storage]\nsite = “site”", "straight double quotes"),
    ],
)
def test_a_slip_in_the_toml_gets_the_cure_that_fits_it(tmp_path, more, cure):
    path = write_settings(tmp_path)
    path.write_text(f"{path.read_text()}{more}\n", encoding="utf-8")
    assert cure in fault(path)
