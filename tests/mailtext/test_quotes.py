import pytest

from bot.mailtext import Line, Source
from bot.mailtext.typed import text_of_lines
from tests.mailtext.mails import (
    ANSWERS,
    BLANK,
    BOT,
    CONFIRMED,
    FILLED,
    PLAIN,
    WRITER,
    bots,
    clients,
    mail,
    marked,
    reply,
    written,
)


@clients
@pytest.mark.parametrize("place", ["above", "below"])
def test_only_what_stands_on_either_side_of_the_quote_is_typed(client, place):
    opened = reply(client, bots(CONFIRMED), **{place: "Tactics: 4"})
    assert written(opened) == ["Tactics: 4"]
    assert "Pontius" in opened.text


@clients
@pytest.mark.parametrize("banner", ["", "Maximi Ludi Circenses\n\n"])
@pytest.mark.parametrize("own", [[], [bots(BLANK)]], ids=len)
def test_values_in_the_quoted_form_are_typed(client, banner, own):
    assert written(reply(client, banner + bots(FILLED)), own) == ANSWERS


@clients
def test_a_blank_form_holds_nothing_typed(client):
    assert written(reply(client, bots(BLANK), above="Yes")) == ["Yes"]


@clients
@pytest.mark.parametrize("old", [FILLED, bots(FILLED), PLAIN["gmail"](bots(FILLED), BOT)], ids=range(3))
@pytest.mark.parametrize("own", [[], [bots(BLANK)]], ids=len)
def test_the_form_in_the_writers_own_earlier_mail_is_old(client, old, own):
    assert written(reply(client, old, WRITER, above="Did this arrive?"), own) == ["Did this arrive?"]


@clients
@pytest.mark.parametrize("own", [[], [bots(BLANK), bots(CONFIRMED)]], ids=len)
def test_the_form_in_deeper_history_is_old(client, own):
    older = PLAIN["outlook"](bots(FILLED), BOT)
    assert written(reply(client, f"{bots(CONFIRMED)}\n\n{older}", above="Thanks"), own) == ["Thanks"]


def test_a_form_of_unknown_age_is_doubtful():
    assert written(mail(f"See below\n{marked(f'Here is mine.{chr(10)}{FILLED}')}"))[1:] == [
        f"? {each}" for each in ANSWERS
    ]


@pytest.mark.parametrize("entry", [CONFIRMED, "Scorpus\nAquila\n2", "My driver is Scorpus"])
@pytest.mark.parametrize("own", [[], [bots(BLANK)]], ids=len)
def test_an_entry_behind_the_writers_own_marks_is_doubtful(entry, own):
    assert written(mail(marked(entry)), own) == [f"? {line}" for line in entry.split("\n")]


@clients
def test_the_writers_own_marks_may_stand_above_a_quote(client):
    opened = reply(client, bots(FILLED), above=f"Hello\n{marked(CONFIRMED)}\nBye")
    assert written(opened) == ["Hello", "? Driver: Pontius", "? Tactics: 3", "Bye", *ANSWERS]


def test_a_line_of_the_bots_behind_bare_marks_is_quoted():
    assert written(mail("> Driver: Pontius\nNo, Philo"), [bots(CONFIRMED)]) == ["No, Philo"]


def test_scraps_that_are_answered_one_by_one_are_quoted():
    assert written(mail("> Driver: Pontius\nNo\n> Tactics: 3\nRight")) == ["No", "Right"]


def test_the_shipped_wording_is_known_without_any_mark():
    assert written(mail(f"Salve, Ludi!\nTactics: 4\n\n{bots(CONFIRMED)}")) == ["Salve, Ludi!", "Tactics: 4"]
    assert written(mail(bots(FILLED))) == ANSWERS
    assert written(mail(f"Thanks\n{bots(CONFIRMED)}")) == ["Thanks"]


def test_an_answer_between_the_lines_of_the_quoted_form_follows_its_label():
    lines = mail(marked(bots(BLANK)).replace("> Driver:", "> Driver:\nScorpus")).lines()
    assert lines[lines.index(Line("Scorpus")) - 1] == Line("Driver:", Source.QUOTED)


def test_a_form_without_its_last_line_ends_with_its_paragraph():
    assert written(mail(marked(bots(FILLED.rpartition("\n")[0])))) == ANSWERS


def test_the_unmarked_tail_of_a_wrapped_quote_is_history():
    quote = "> If you cannot come to the circus on that day, tell the editor and\nwithdraw\n> in time."
    assert written(mail(f"Noted\n{quote}")) == ["Noted"]


def test_a_line_with_a_date_above_the_quote_is_kept():
    line = "Tactics: 4, as of 2002"
    assert written(mail(f"{line}\n{PLAIN['french'](CONFIRMED, BOT)}")) == [line]


def test_text_keeps_its_line_and_paragraph_breaks():
    lines = mail("postpone 2 days\r\n\r\nRain.\r\nSorry!").lines()
    assert text_of_lines(lines) == "postpone 2 days\n\nRain.\nSorry!"
