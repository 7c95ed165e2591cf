import html

import pytest

from bot.reading import Code, MailKind, read_mail, read_text
from bot.rules.nova_roma import RULEBOOK
from bot.rules.orders import Withdraw

FORM = """=== Your entry: type after each colon ===
Name:{}
Driver:{}
Chariot:{}
Tactics:{}
Final tactics:{}
Factio:{}
=== End of the form ==="""
BLANK = FORM.format(*[""] * 6)
FILLED = FORM.format(" Titus Macer", " Scorpus", "Aquila", " 2", "", " green")
FIELDS = {"player": "Titus Macer", "driver": "Scorpus", "chariot": "Aquila", "tactics": 2, "factio": "green"}
CONFIRMED = "Driver: Pontius\nTactics: 3"
BOT, WRITER = "Ludi <ludi@example.org>", "Tito Rossi <tito@example.org>"


def bots(middle):
    return (
        f"Salve, Titus Macer!\n\nThe games begin soon.\n\n{middle}\n\nFor example:\nSabotage: red\n\n"
        "I withdraw\n\nThis is ludi, the bot of the games. To reach a person,\nwrite to the editor."
    )


def marked(text):
    return "\n".join(f"> {line}".rstrip() for line in text.split("\n"))


def lines(text):
    return html.escape(text).replace("\n", "<br>")


# Each makes a reply from the quoted mail and its author.
PLAIN = {
    "gmail": lambda old, who: f"On Tue, 22 Oct 2002 at 09:00, {who}\nwrote:\n\n{marked(old)}",
    "apple": lambda old, who: marked(f"Il giorno 22 ott 2002, alle ore 09:00, {who} ha scritto:\n\n{old}"),
    "french": lambda old, who: f"Le 22/10/2002 à 09:00, {who} a écrit\xa0:\n{marked(old)}",
    "japanese": lambda old, who: f"2002年10月22日(火) 9:00 {who}:\n\n{marked(old)}",
    "outlook": lambda old, who: (
        f"{'_' * 32}\nFrom: {who}\nSent: 22 October 2002\nTo: x\nSubject: Ludi\n\n{old}"
    ),
    "gmx": lambda old, who: f"Gesendet: Dienstag, 22. Oktober 2002\nVon: {who}\nAn: x\nBetreff: Ludi\n{old}",
    "czech": lambda old, who: (
        f"Odesílatel: {who}\nOdesláno: 22. října 2002 9:00\nKomu: x\nPředmět: Ludi\n\n{old}"
    ),
    "samsung": lambda old, who: f"-------- Mensaje original --------\nDe: {who}\nFecha: 22/10/02\n\n{old}",
    "yahoo": lambda old, who: f"  On Tuesday, 22 October 2002, 09:00:00 CEST, {who} wrote:\n\n {old}",
}
HTML = {
    "gmail": lambda old, who: (
        f'<div class="gmail_quote"><div>On Tue, 22 Oct 2002, {lines(who)} wrote:<br></div>'
        f'<blockquote style="margin:0 0 0 .8ex"><div>{lines(old)}</div></blockquote></div>'
    ),
    "apple": lambda old, who: (
        f'<blockquote type="cite">On 22 Oct 2002, at 09:00, {lines(who)} wrote:<br><br></blockquote>'
        f'<blockquote type="cite"><div>\ufeff{lines(old)}</div></blockquote>'
    ),
    "thunderbird": lambda old, who: (
        f"<div>Am 22.10.02 um 09:00 schrieb {lines(who.partition(' <')[0])}:<br></div>"
        f"<blockquote type=cite><pre>{html.escape(old)}</pre></blockquote>"
    ),
    "outlook": lambda old, who: (
        f"<hr><div><b>From:</b> {lines(who)}<br><b>Sent:</b> 22 October 2002<br><b>To:</b> x<br>"
        f"<b>Subject:</b> Ludi<div>&nbsp;</div></div><div>{lines(old)}</div>"
    ),
    "yahoo": lambda old, who: (
        f'<div class="yahoo_quoted"><div>On Tuesday, 22 October 2002, {lines(who)} wrote:</div>'
        f"<div><br></div><div>{lines(old)}</div></div>"
    ),
}
clients = pytest.mark.parametrize(
    "client", [*(("plain", c) for c in PLAIN), *(("html", c) for c in HTML)], ids=str
)


def read(body, subtype="plain"):
    raw = f"From: {WRITER}\nSubject: Re: Ludi\nContent-Type: text/{subtype}; charset=utf-8\n\n{body}"
    return read_mail(raw.encode(), RULEBOOK)


def reply(client, old, who=BOT, above="", below=""):
    subtype, name = client
    if subtype == "html":
        return read(
            f"<div>{lines(above)}</div><br>{HTML[name](old, who)}<br><div>{lines(below)}</div>", "html"
        )
    return read(f"{above}\n\n{PLAIN[name](old, who)}\n\n{below}")


@clients
def test_thanks_above_a_confirmation_changes_nothing(client):
    reading = reply(client, bots(CONFIRMED), above="Thanks!")
    assert (reading.kind, reading.problems, reading.text) == (MailKind.UNKNOWN, (), "Thanks!")
    assert "Pontius" in reading.whole_text


@clients
@pytest.mark.parametrize("place", ["above", "below"])
def test_a_change_counts_on_either_side_of_the_quote(client, place):
    reading = reply(client, bots(CONFIRMED), **{place: "Tactics: 4"})
    assert (reading.fields, reading.orders[1:], reading.problems) == ({"tactics": 4}, (), ())


@clients
def test_values_typed_into_the_quoted_form_count(client):
    reading = reply(client, bots(FILLED))
    assert (reading.fields, reading.orders[1:], reading.problems) == (FIELDS, (), ())


@clients
def test_the_games_title_may_stand_above_the_bots_first_line(client):
    assert reply(client, f"Maximi Ludi Circenses\n\n{bots(FILLED)}").fields == FIELDS


@clients
def test_a_yes_above_a_blank_form_is_a_yes(client):
    assert reply(client, bots(BLANK), above="Yes").answer is True


@clients
@pytest.mark.parametrize("own", [FILLED, bots(FILLED), PLAIN["gmail"](bots(FILLED), BOT)], ids=range(3))
def test_the_form_in_the_writers_own_earlier_mail_is_old(client, own):
    reading = reply(client, own, WRITER, above="Did this arrive?")
    assert (reading.kind, reading.problems) == (MailKind.UNKNOWN, ())


@clients
def test_the_form_in_deeper_history_is_old(client):
    older = PLAIN["outlook"](bots(FILLED), BOT)
    assert not reply(client, f"{bots(CONFIRMED)}\n\n{older}", above="Thanks").orders


def test_a_form_of_unknown_age_gets_a_question():
    reading = read(marked(f"Here is mine.\n\n{FILLED}"))
    assert (bool(reading.orders), [each.code for each in reading.problems]) == (False, [Code.UNCLEAR_LINE])


def test_the_bots_mail_is_known_without_any_mark():
    assert read(f"Salve, Ludi!\nTactics: 4\n\n{bots(CONFIRMED)}").fields == {"tactics": 4}
    assert read(bots(FILLED)).fields == FIELDS
    assert not read(f"Thanks\n{bots(CONFIRMED)}").orders


def test_answers_count_between_the_lines_of_the_quoted_form():
    quoted = (
        marked(bots(BLANK))
        .replace("> Driver:", "> Driver:\nScorpus")
        .replace("> Factio:", "> Factio:\n\nred\n")
    )
    assert read(quoted).fields == {"driver": "Scorpus", "factio": "red"}


def test_a_withdrawal_below_the_blank_form_is_no_answer_to_it():
    reading = read(f"{marked(BLANK)}\nI withdraw")
    assert reading.orders == (Withdraw(),)


def test_a_form_without_its_last_line_ends_with_its_paragraph():
    reading = read(marked(bots(FILLED.rpartition("\n")[0])))
    assert (reading.fields, len(reading.orders)) == (FIELDS, 1)


def test_the_unmarked_tail_of_a_wrapped_quote_is_history():
    assert not read(
        "> If you cannot come to the circus on that day, tell the editor and\nwithdraw\n> in time."
    ).orders


def test_a_line_with_a_date_above_the_quote_is_kept():
    reading = read(f"Tactics: 4, as of 2002\n{PLAIN['french'](CONFIRMED, BOT)}")
    assert reading.text == "Tactics: 4, as of 2002"


def test_text_keeps_its_line_and_paragraph_breaks():
    assert (
        read_text("postpone 2 days\r\n\r\nRain.\r\nSorry!", RULEBOOK).text
        == "postpone 2 days\n\nRain.\nSorry!"
    )
