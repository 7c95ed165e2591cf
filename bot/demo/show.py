"""Runs the real service on a calendar of seconds, and shows the mails as they go by."""

import os
import queue
import secrets
import smtplib
import threading
import time
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from functools import partial
from pathlib import Path

from rich.console import Console

from bot.demo.cast import Roman, cast
from bot.demo.servers import HOST, Servers
from bot.demo.watching import Letters, WatchedRenderer
from bot.games.context import Context, Surroundings
from bot.games.players.importing import import_rows
from bot.games.settings.opening import open_context
from bot.games.views.status import status
from bot.notices import mails
from bot.notices.attacks import AttackTried
from bot.notices.problems import PleaseMend
from bot.rules.rulebook import Rulebook
from bot.service import Service, Waker

BOT, LIST = "ludi@example.org", "forum@example.org"
_PASSWORD_ENV = "LUDI_DEMO_PASSWORD"
_LONGEST_SECONDS = 120

_SETTINGS = """\
[games]
id = "demo"
rulebook = "{rulebook}"
invitations = {0}
deadline = {1}
rounds = [
  {{ start = {2}, results = {3} }},
  {{ start = {4}, results = {5} }},
  {{ start = {6}, results = {7} }},
]

[rules]
dirty_actions = true
rerun_final = true

[mail]
address = "{bot}"
list = "{list}"
editors = ["editor@example.org"]

[imap]
host = "{host}"
port = {servers.imap_port}
security = "none"
username = "{bot}"
password_env = "{password_env}"

[smtp]
host = "{host}"
port = {servers.smtp_port}
security = "none"
"""
# Windows this wide let a slow machine keep up. The ruling on lateness would postpone the demo by a day.
_SECONDS = (3, 13, 16, 17, 24, 25, 32, 33)


def play(book: Rulebook, folder: Path) -> bool:
    """Whether the games came to their end."""
    (folder / "mails").mkdir(parents=True)
    os.environ[_PASSWORD_ENV] = secrets.token_hex(16)
    post: queue.SimpleQueue[tuple[str, bytes]] = queue.SimpleQueue()
    with Servers(BOT, os.environ[_PASSWORD_ENV], lambda *mail: post.put(mail)) as servers:
        show = _Show(cast(book), folder / "mails", servers.smtp_port)
        watched = Surroundings(renderer=partial(WatchedRenderer, show.letters))
        service = Service(open_context(_write_settings(book, folder, servers), watched))
        with service.context.turn() as turn:
            rows = [roman.row for roman in show.romans.values()]
            import_rows(turn, rows, turn.games.year)
        waker = Waker(service)
        bot = threading.Thread(target=waker.serve)
        bot.start()
        try:
            state = _watch(service.context, post, show)
        finally:
            waker.stop()
            bot.join()
            service.context.engine.dispose()
    if state["phase"] == "over":
        show.heading(f"Best Charioteer: {state['winner']}" if state["winner"] else "Nobody reached the end")
    show.say(f"All {show.count} mails are in {folder.absolute() / 'mails'}")
    show.say(f"See the bracket and watch the races: {(folder.absolute() / 'site' / 'index.html').as_uri()}")
    return state["phase"] == "over"


def _write_settings(book: Rulebook, folder: Path, servers: Servers) -> Path:
    now = datetime.now(UTC).replace(microsecond=0)
    dates = [(now + timedelta(seconds=seconds)).isoformat() for seconds in _SECONDS]
    text = _SETTINGS.format(
        *dates, rulebook=book.name, bot=BOT, list=LIST, host=HOST, servers=servers, password_env=_PASSWORD_ENV
    )
    (folder / "ludi.toml").write_text(text, encoding="utf-8")
    return folder / "ludi.toml"


def _watch(
    context: Context, post: "queue.SimpleQueue[tuple[str, bytes]]", show: "_Show"
) -> dict[str, object]:
    give_up = time.monotonic() + _LONGEST_SECONDS
    while True:
        try:
            show.receive(*post.get(timeout=0.5))
        except queue.Empty:
            with context.turn() as turn:
                state, busy = status(turn), turn.games.site_due
            if (
                state["phase"] == "over" and not (state["unsent"] or busy) and post.empty()
            ) or time.monotonic() > give_up:
                return state


class _Show:
    def __init__(self, romans: list[Roman], folder: Path, smtp_port: int) -> None:
        self.romans = {roman.email: roman for roman in romans}
        self.count = 0
        self.letters: Letters = {}
        self._folder, self._smtp_port = folder, smtp_port
        self._console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        self.say(
            "ludi plays whole games by mail, on servers of its own. Ten days will pass in half a minute."
        )

    def say(self, text: str, style: str = "") -> None:
        self._console.print(text, style=style)

    def heading(self, text: str) -> None:
        self.say(f"\n{'=' * 72}\n{text}\n{'=' * 72}", "bold yellow")

    def receive(self, recipient: str, raw: bytes) -> None:
        mail = message_from_bytes(raw, policy=policy.default)
        body = mail.get_body(("plain",))
        text = body.get_content().replace("\r\n", "\n") if body else ""
        letter, paragraphs = self.letters[text][0], text.split("\n\n")
        self._keep(f"to-{recipient}", raw)
        if recipient == LIST:
            self.heading(f"To the list: {paragraphs[0].splitlines()[0]}")
            self.say("\n\n".join(paragraphs[2:-1]) + "\n")
        elif roman := self.romans.get(recipient):
            self._show_personal(roman, letter, paragraphs)
            if answer := roman.answer():
                self._reply(roman, mail, answer)

    def _show_personal(self, roman: Roman, letter: mails.Letter, paragraphs: list[str]) -> None:
        """Of each mail one paragraph: the news of a dirty action, or else the first after the greeting."""
        if not (roman.is_shown or isinstance(letter, mails.News)):
            return
        notices = letter.notices if isinstance(letter, mails.Collected | mails.Outcome) else ()
        shown = paragraphs[2:3] if notices and isinstance(notices[0], AttackTried) else paragraphs[1:2]
        if any(isinstance(each, PleaseMend) for each in notices):
            shown += [each for each in paragraphs if each.startswith("* ")]
        self.say(f"ludi to {roman.name}:", "bold")
        self.say("\n".join("    " + line for each in shown for line in each.split("\n")), "dim")

    def _reply(self, roman: Roman, mail: EmailMessage, text: str) -> None:
        reply = EmailMessage(policy.SMTP)
        reply["From"], reply["To"], reply["Date"] = roman.email, BOT, formatdate()
        reply["Subject"] = "Re: " + mail["Subject"].removeprefix("Re: ")
        reply["Message-ID"], reply["In-Reply-To"] = make_msgid(domain="example.org"), mail["Message-ID"]
        reply.set_content(text)
        if roman.is_shown:
            self.say(f"{roman.name} writes:", "bold")
            self.say("\n".join("    " + line for line in text.split("\n") if line), "cyan")
        else:
            self.say(f"{roman.name} enters {roman.driver} in {roman.chariot}.")
        self._keep(f"from-{roman.email}", reply.as_bytes())
        with smtplib.SMTP(HOST, self._smtp_port, "localhost", timeout=30) as smtp:
            smtp.send_message(reply)

    def _keep(self, name: str, raw: bytes) -> None:
        self.count += 1
        (self._folder / f"{self.count:03}-{name.partition('@')[0]}.eml").write_bytes(raw)
