import textwrap

import pytest

from tests.mailtext.mails import BLANK, BOT, PLAIN, WRITER, bots, clients, lines, mail, marked, reply, written

ENTRY = "Driver: Diocles Minor\nChariot: Fulmen\nTactics: 2"
QUESTION = (
    "Is that right? If so, reply with the one word below, and I shall carry\n"
    "it out. Otherwise correct a line, or reply “I withdraw”."
)
FOOTER = (
    "Farewell.\n\n"
    "A machine wrote this for the Ludi Romani. Reply to reach it, or write to\neditor@example.org."
)
BODY = f"Hail to Titus Macer\n\nI read your mail as follows.\n\n{ENTRY}\n\n{QUESTION}\n\nyes"
SENT = f"{BODY}\n\n{FOOTER}"
OWN = [f"Hail to Titus Macer\n\nYou are invited to the games.\n\n{BLANK}\n\n{FOOTER}", SENT, bots(BLANK)]
LINK = "mailto:ludi@example.org?subject=Ludi&body=x"
QUOTES = {
    "bare": lambda old: old,
    "marked": marked,
    "outlook": lambda old: PLAIN["outlook"](old, BOT),
    "gmail": lambda old: PLAIN["gmail"](old, BOT),
}
quotes = pytest.mark.parametrize("quote", QUOTES.values(), ids=QUOTES)


def rewrapped(text, width):
    paragraphs = text.split("\n\n")
    return "\n\n".join(each if each == ENTRY else textwrap.fill(each, width) for each in paragraphs)


@quotes
@pytest.mark.parametrize("width", [24, 50, 72, 999])
@pytest.mark.parametrize("typed", ["yes", "I withdraw", ENTRY])
def test_a_reworded_mail_is_known_however_it_is_wrapped_and_lines_like_its_own_stay_typed(
    quote, width, typed
):
    old = quote(rewrapped(SENT, width))
    assert written(mail(f"{typed}\n{old}"), OWN) == typed.split("\n")
    assert written(mail(f"{old}\n{typed}"), OWN) == typed.split("\n")


@pytest.mark.parametrize("quote", [QUOTES["bare"], QUOTES["outlook"]])
@pytest.mark.parametrize("after", ["Macer\n", "Tactics: 2\n", "”.\n", "\nyes\n"])
@pytest.mark.parametrize("typed", ["no", "Tactics: 4", "Chariot: Fulmen"])
def test_an_answer_between_the_bots_unmarked_lines_is_typed(quote, after, typed):
    assert written(mail(quote(SENT.replace(after, f"{after}{typed}\n"))), OWN) == [typed]


@clients
@pytest.mark.parametrize("line", ["Driver: Philo", "Driver: Diocles", "Driver: Díocles Minor"])
def test_a_line_that_was_overtyped_in_the_quote_is_doubtful(client, line):
    old = SENT.replace("Driver: Diocles Minor", line)
    assert written(reply(client, old, above="Mended"), OWN) == ["Mended", f"? {line}"]
    assert written(reply(client, old, above="Mended")) == ["Mended"]
    assert written(reply(client, old, WRITER, above="Mended"), OWN) == ["Mended"]


def test_an_overtyped_line_is_doubtful_in_a_quote_cut_down_to_it():
    assert written(mail(QUOTES["gmail"]("Driver: Philo\nTactics: 2")), OWN) == ["? Driver: Philo"]


@quotes
@pytest.mark.parametrize(
    "buttons",
    [
        "I withdraw Sabotage red",
        "I withdraw\nSabotage red\nFinal tactics: 1",
        f"I withdraw<{LINK}> Sabotage red<{LINK}>",
        f"I withdraw\n<{LINK}>\nSabotage red\n<{LINK}>",
    ],
)
def test_banner_bold_marks_and_buttons_of_the_html_part_are_not_typed(quote, buttons):
    footer = FOOTER.replace(".org.", ".org<mailto:editor@example.org>.")
    old = f"LUDI ROMANI\n\n{BODY.replace('Fulmen', '*Fulmen*')}\n\n{buttons}\n\n{footer}"
    assert written(mail(f"Thanks\n\n{quote(old)}"), OWN) == ["Thanks"]


@pytest.mark.parametrize("own", [[], OWN], ids=len)
def test_a_button_is_never_typed_wherever_it_stands(own):
    assert written(
        mail(f'{lines(bots(BLANK))}<p><a href="{LINK}">I withdraw</a></p><p>yes</p>', "html"), own
    ) == ["yes"]


def test_an_order_directly_above_the_greeting_is_no_banner():
    assert written(mail(f"I WITHDRAW\n{SENT}"), OWN) == ["I WITHDRAW"]


def test_a_chart_of_the_html_part_is_not_typed():
    chart = "Lap 1 2 3 4 5 6 7\nFulmen 1 1 2 2 1 1 1"
    assert written(mail(SENT.replace(QUESTION, f"{chart}\n{QUESTION}")), OWN) == []


@quotes
def test_a_mail_that_is_no_longer_stored_is_known_by_its_frame(quote):
    old = f"Hail to Titus Macer\n\nYour order stands.\nSabotage: red\n\n{FOOTER}"
    assert written(mail(f"Thanks\n{quote(old)}"), OWN) == ["Thanks"]


def test_a_quote_may_lack_its_greeting():
    assert written(mail(f"Fine\n\n{SENT[SENT.index(ENTRY) :]}"), OWN) == ["Fine"]


def test_a_sentence_that_the_bot_repeated_may_be_sent_again():
    sentence = "Please sabotage the reds in the final if they get that far"
    assert written(mail(sentence), [SENT.replace(ENTRY, sentence)]) == [sentence]


def test_a_few_short_lines_leave_the_bots_mails_unfetched():
    assert written(mail(ENTRY), own_mails=object()) == ENTRY.split("\n")


def test_the_underline_of_a_heading_is_the_bots_but_a_thumb_is_the_writers():
    sent = SENT.replace(ENTRY, f"Your entry\n----------\n\n{ENTRY}")
    assert written(mail(sent.replace(ENTRY, f"{ENTRY}\n👍")), [sent]) == ["👍"]
