import html
import re
from email.message import EmailMessage
from unittest import TestCase

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.mailtext import Fault, read_envelope
from bot.reading import Code, read_mail, read_text
from bot.reading.words import tables
from bot.rules.nova_roma import RULEBOOK

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)
pick = st.sampled_from

LABELS = {
    "player": ["Name", "Owner", "Nomen", "Nombre", "My name"],
    "driver": ["Driver", "Auriga", "Name of my driver", "Fahrer", "Cocher"],
    "chariot": ["Chariot", "Currus", "Carro", "Wagen"],
    "tactics": ["Tactics", "Tattica", "Tactics for quarter and semi-finals", "Taktik"],
    "final_tactics": ["Final tactics", "Tactics (final)", "Tactique finale", "Tática na final"],
    "factio": ["Factio", "Team", "Couleur", "Facción"],
}
SPELLINGS = {
    1: ["1", "I", "hurry in the last laps"],
    4: ["4", "IV", "D", "4 (lash the rivals)"],
    6: ["6", "#6", "six"],
    "green": ["green", "Praesina", "the Greens"],
    "white": ["white", "ALBATA", "blancs"],
}
WORDS = [
    "Aquila",
    "Núñez",
    "Red",
    "Blue",
    "Sabotage",
    "Withdraw",
    "Κεραυνός",
    "O'Hara",
    "Final",
    "Help",
    "III",
]
names = st.lists(pick(WORDS), min_size=1, max_size=3).map(" ".join)
entries = st.fixed_dictionaries(
    {
        "player": pick(["Titus Macer", "C. Livia Núñez", "macer"]),
        "driver": names,
        "chariot": names,
        "tactics": pick([1, 4, 6]),
        "final_tactics": pick([1, 4, 6]),
        "factio": pick(["green", "white"]),
    }
)


@st.composite
def layouts(draw):
    entry = draw(entries)
    typed = {name: draw(pick(SPELLINGS.get(entry[name], [entry[name]]))) for name in LABELS}
    marker = draw(pick(["", "- ", "• ", "{n}. ", "{n}) ", "({n}) "]))
    if draw(st.booleans()):
        case, separator = (
            draw(pick([str, str.lower, str.upper])),
            draw(pick([": ", ":", " = ", " - ", "\t", ":\n"])),
        )
        items = [
            case(draw(pick(LABELS[name]))) + separator + typed[name]
            for name in draw(st.permutations(list(typed)))
        ]
    else:
        items = list(typed.values())
    body = draw(pick(["\n", "\n\n"])).join(marker.format(n=n) + item for n, item in enumerate(items, 1))
    above = draw(pick(["", "Salvete,\n", "Hi all!\n\nHere is my entry:\n"]))
    below = draw(pick(["", "\nVale,\nMacer", "\n\nSent from my phone", "\n\n> Driver: Pontius"]))
    return entry, above + body + below


@seeded
@given(layouts(), pick(["base64", "quoted-printable", "8bit"]), st.booleans())
def test_an_entry_in_any_layout_is_read_back(layout, encoding, as_html):
    entry, text = layout
    mail = EmailMessage()
    if as_html:
        mail.set_content(f"<pre>{html.escape(text)}</pre>", "html", cte=encoding)
    else:
        mail.set_content(text, cte=encoding)
    reading = read_mail(mail.as_bytes(), RULEBOOK)
    assert (reading.fields, reading.orders[1:], reading.problems) == (entry, (), ())


FRAGMENTS = [
    *(
        b"\n",
        b"\r\n",
        b"\n\n",
        b"> ",
        b"--b\n",
        b"--b--",
        b"=?utf-8?b?",
        b"?=",
        b"<blockquote>",
        b"<ol start=2>",
    ),
    *(b"From: ", b"Subject: ", b"Content-Transfer-Encoding: base64\n", b"Content-Type: text/html; charset="),
    *(b"Content-Type: multipart/mixed; boundary=b\n", b"Content-Type: ", b"Tactics: ", b"Driver:"),
]


@seeded
@given(st.lists(st.binary(max_size=20) | pick(FRAGMENTS), max_size=30).map(b"".join))
def test_any_bytes_get_a_reading_with_an_envelope_fit_for_headers(raw):
    with TestCase().assertNoLogs("bot.reading"):
        reading, envelope = read_mail(raw, RULEBOOK), read_envelope(raw)
    assert {each.code for each in reading.problems} <= {*Code, *Fault}
    assert (envelope.sender + envelope.subject + envelope.message_id + envelope.in_reply_to).isprintable()


def listed(role, *, loose=False):
    sources = [*tables("words.toml").values(), *[tables("sentences.toml")["words"]] * loose]
    texts = [table[role] for table in sources if isinstance(table.get(role), str)]
    return [word.strip(" *") for text in texts for word in re.split("[,\n]", text) if word.strip()]


@seeded
@given(
    pick(listed("yes")),
    pick([" ", ", ", "\n", "\n\nThanks\n"]),
    pick(sorted({*listed("doubt"), *listed("but"), *listed("not")} - {"si"})),
)
def test_a_yes_with_any_reservation_is_no_yes(yes, between, reservation):
    assert read_text(f"{yes}{between}{reservation.capitalize()}", RULEBOOK).answer is not True


@seeded
@given(
    pick(listed("not", loose=True) + listed("if", loose=True)),
    pick(["Sabotage: red", "I withdraw", "Tactics: 4"]),
    pick([" ", "\n"]),
)
def test_an_order_after_a_negation_or_a_condition_is_not_certain(word, order, between):
    reading = read_text(f"and {word}{between}{order}", RULEBOOK)
    assert not reading.certain


ORDERS = [
    *("Driver: Scorpus", "Tactics: 2", "Final tactics: 4", "Factio: blue", "Chariot:\nAquila"),
    *("Sabotage: red", "Assassinate the blue driver in the final", "Cancel my dirty action", "I withdraw"),
    *("same as last time", "Reinstate me", "Titus Macer\nScorpus\nAquila\n2\n6\ngreen"),
]
BANTER = [
    *(
        "Go Greens! Kill the Blues!",
        "A dirty action? I decline.",
        "Sabotage the red chariot!",
        "Just Kidding",
    ),
    *("My driver is Greek.", "Tactics 6 would be madness", "Do it in the final.", "Corvus wrote this"),
    *("Non mi ritiro mai", "Quiero sabotear a los verdes", "Mon cocher est épuisé.", "Use 3 instead, please"),
]
ROLES = [
    "not",
    "if",
    "change",
    "cancel",
    "withdraw",
    "dirty",
    "filler",
    "please",
    "thanks",
    "farewell",
    "i",
    "my",
]
salads = st.lists(
    pick(ROLES).flatmap(lambda role: pick(listed(role, loose=True))), min_size=2, max_size=6
).map(" ".join)
prose = pick(["", *BANTER]) | salads.map(lambda words: f"we {words} red")


@settings(seeded, max_examples=600)
@given(prose, pick(ORDERS), prose, pick(["\n", "\n\n", ". ", "; "]))
def test_no_prose_put_round_an_order_makes_a_different_order_certain(above, order, below, between):
    alone = read_text(order, RULEBOOK)
    amid = read_text(between.join(filter(None, [above, order, below])), RULEBOOK)
    assert alone.certain
    assert not amid.certain or amid.orders == alone.orders
