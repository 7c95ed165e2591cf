"""Plays the configured games with invented players, in a moment and without any server."""

import hashlib
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from email.message import EmailMessage
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import undefer_group

from bot import inbox, site
from bot.config import Settings
from bot.demo.cast import cast
from bot.games.calendar import slots
from bot.games.calendar.steps import advance
from bot.games.context import Context
from bot.games.mail.queue import tell_editors
from bot.games.players.roster import import_rows
from bot.games.rounds import ending
from bot.games.settings.apply import apply_settings
from bot.games.views.site_view import site_view
from bot.registry.models import Outgoing, Sending
from bot.reports.renderer import Renderer
from bot.rules.rulebooks import RULEBOOKS
from bot.transport.mailbox import Mail


@dataclass
class Rehearsal:
    mails: list[Outgoing] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


class _WatchedRenderer(Renderer):
    def __init__(self, folder: Path | None, failures: list[str]) -> None:
        super().__init__(folder)
        self._noted = failures

    def fail(self, failure: str) -> None:
        if failure not in self._noted:
            self._noted.append(failure)


def rehearse(settings: Settings, site_folder: Path | None = None) -> Rehearsal:
    """Whole games, and then small ones with the mails that only mishaps bring."""
    rehearsal = Rehearsal()
    with tempfile.TemporaryDirectory() as scratch:
        whole = _Games(settings, Path(scratch, "whole"), rehearsal, players=18)
        whole.play()
        with whole.context.turn() as turn:
            site.write(whole.context.renderer, site_view(turn), site_folder or Path(scratch, "site"))
        shown = {mail.template for mail in rehearsal.mails}
        mishaps = Rehearsal(failures=rehearsal.failures)
        small = _Games(settings, Path(scratch, "small"), mishaps, players=2)
        small.meet_with_mishaps()
        rehearsal.mails += [mail for mail in mishaps.mails if mail.template not in shown]
        for games in (whole, small):
            games.context.engine.dispose()
    return rehearsal


class _Games:
    def __init__(self, settings: Settings, database: Path, rehearsal: Rehearsal, players: int) -> None:
        self.now = settings.games.calendar()[0].when
        self.rehearsal = rehearsal
        self.romans = {each.email: each for each in cast(RULEBOOKS[settings.games.rulebook])[:players]}
        storage = settings.storage.model_copy(update={"database": database})
        mail = settings.mail.model_copy(update={"editors": settings.mail.editors or ("editor@example.org",)})
        settings = settings.model_copy(update={"storage": storage, "mail": mail})
        self.context = Context(
            settings, lambda: self.now, lambda purpose: hashlib.sha256(purpose.encode()).digest()
        )
        self.context.renderer = _WatchedRenderer(storage.templates, rehearsal.failures)
        apply_settings(self.context, settings)
        with self.context.turn() as turn:
            rows = [roman.row for roman in self.romans.values()]
            import_rows(turn, rows, turn.games.year)

    def play(self, until: datetime | None = None) -> None:
        while True:
            advance(self.context, self.now)
            while mails := self._sent():
                for mail in mails:
                    self._answer(mail)
            due = advance(self.context, self.now)
            if due is None or (until and due > until):
                return
            self.now = due

    def meet_with_mishaps(self) -> None:
        self.play(until=self.now)
        self._write("stranger@example.org", "May I race too?")
        with self.context.turn() as turn:
            slots.tell_of_new_dates(turn, "postponed")
            tell_editors(turn, "bounced", address="lost@example.org", name=None)
            start = turn.slot("start", 1).due
        self.play(until=start + timedelta(microseconds=1))
        with self.context.turn() as turn:
            ending.call_off(turn, "editor")
        self.play()

    def _sent(self) -> Sequence[Outgoing]:
        with self.context.turn() as turn:
            queued = (
                select(Outgoing).where(Outgoing.state == Sending.QUEUED).options(undefer_group("content"))
            )
            mails = turn.session.scalars(queued.order_by(Outgoing.id)).all()
            for mail in mails:
                mail.state, mail.sent = Sending.SENT, self.now
            turn.session.flush()
            turn.session.expunge_all()
        self.rehearsal.mails += mails
        return mails

    def _answer(self, mail: Outgoing) -> None:
        called = mail.template == "opening" and self.context.settings.games.entry == "open"
        for roman in self.romans.values():
            if (called or roman.email == mail.recipient) and (text := roman.answer()):
                self._write(roman.email, text, mail)

    def _write(self, sender: str, text: str, answering: Outgoing | None = None) -> None:
        message = EmailMessage()
        message["From"] = sender
        message["Subject"] = f"Re: {answering.subject}" if answering else self.context.settings.games.subject
        message.set_content(text)
        inbox.receive(self.context, Mail(self.now, message.as_bytes()))
