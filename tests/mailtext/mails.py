"""Mails as clients write them."""

import html

import pytest

from bot.mailtext import Source, open_mail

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
ANSWERS = ["Name: Titus Macer", "Driver: Scorpus", "Chariot:Aquila", "Tactics: 2", "Factio: green"]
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


def mail(body, subtype="plain"):
    header = f"From: {WRITER}\nTo: {BOT}\nSubject: Re: Ludi\nContent-Type: text/{subtype}; charset=utf-8"
    return open_mail(f"{header}\n\n{body}".encode())


def reply(client, old, who=BOT, above="", below=""):
    subtype, name = client
    if subtype == "html":
        return mail(
            f"<div>{lines(above)}</div><br>{HTML[name](old, who)}<br><div>{lines(below)}</div>", "html"
        )
    return mail(f"{above}\n\n{PLAIN[name](old, who)}\n\n{below}")


def multipart(subtype, *parts, boundary="b"):
    body = "".join(f"--{boundary}\n{part}\n" for part in parts)
    return f"Content-Type: multipart/{subtype}; boundary={boundary}\n\n{body}--{boundary}--\n"


def written(opened, own_mails=()):
    """The typed lines, and the doubtful ones behind a question mark."""
    return [
        "? " * (line.source is Source.DOUBTFUL) + " ".join(line.text.split())
        for line in opened.lines(own_mails)
        if line.text and line.source is not Source.QUOTED
    ]
