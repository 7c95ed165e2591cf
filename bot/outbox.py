"""Sending what is queued: in order for each recipient, and again until it is taken."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import Row, bindparam, select, update

from bot.games.context import Context, Turn
from bot.games.mail.queue import tell_editors
from bot.notices.editors import Undeliverable
from bot.registry.models import Audience, Bounce, Games, Outgoing, Sending
from bot.transport.compose import Outbound, compose
from bot.transport.login import ServerError
from bot.transport.smtp import RefusedError, SmtpSender

LONGEST_PAUSE = timedelta(hours=1)
GIVE_UP_AFTER = timedelta(days=5)

_THE_MAIL = Outgoing.id == bindparam("number")
_QUEUED = (
    select(Outgoing.__table__, Games.title, Games.timezone)
    .join(Games, Games.id == Outgoing.games_id)
    .where(_THE_MAIL, Outgoing.state == Sending.QUEUED)
)
_SENT = update(Outgoing).where(_THE_MAIL).values(state=Sending.SENT, sent=bindparam("when"), error=None)

log = logging.getLogger("ludi")


class Outbox:
    def __init__(self, context: Context, smtp: SmtpSender) -> None:
        self.context = context
        self.smtp = smtp
        # Taken by SMTP but not yet recorded. Without this, a full disk would repeat a mail each cycle.
        self._taken: dict[int, datetime] = {}

    def send(self, stuck: set[str], stopping: Callable[[], bool]) -> int:
        """Returns how many mails were settled. Recipients whose mail must wait are added to `stuck`.

        Raises ServerError when no mail can go; everything then stays queued.
        """
        settled = 0
        try:
            for number, recipient in self._due(stuck):
                if recipient not in stuck and not stopping():
                    if self._hand_over(number):
                        settled += 1
                    else:
                        stuck.add(recipient)
        finally:
            self.smtp.close()
        return settled

    def _due(self, stuck: set[str]) -> list[tuple[int, str]]:
        self._record_taken()
        with self.context.turn() as turn:
            released = update(Outgoing).where(
                Outgoing.state == Sending.WAITING, Outgoing.not_before <= turn.now
            )
            turn.session.execute(released.values(state=Sending.QUEUED))
            queued = select(Outgoing.id, Outgoing.recipient, Outgoing.not_before).where(
                Outgoing.state == Sending.QUEUED
            )
            rows = turn.session.execute(queued.order_by(Outgoing.id)).all()
            # A pause longer than the longest can only come from a clock that has been set back.
            stuck.update(
                to for _, to, pause in rows if pause and turn.now < pause <= turn.now + LONGEST_PAUSE
            )
            due = [(number, recipient) for number, recipient, _ in rows if recipient not in stuck]
            if due:
                # A registry that cannot be written fails here, before a mail goes that it could not record.
                turn.session.execute(update(Outgoing).where(Outgoing.id == due[0][0]).values(tried=turn.now))
            return due

    def _hand_over(self, number: int) -> bool:
        with self.context.engine.begin() as connection:
            if not (mail := connection.execute(_QUEUED, {"number": number}).first()):
                return True
        outbound = _outbound(self.context.settings.mail.address, mail)
        try:
            self.smtp.send(outbound.sender, outbound.recipient, _bytes(outbound))
        except RefusedError as refusal:
            with self.context.turn() as turn:
                return _refused(turn, turn.session.get_one(Outgoing, number), refusal)
        except ServerError as error:
            with self.context.turn() as turn:
                turn.session.get_one(Outgoing, number).error = str(error)
            raise
        self._taken[number] = self.context.clock()
        self._record_taken()
        return True

    def _record_taken(self) -> None:
        for number, when in self._taken.items():
            with self.context.engine.begin() as connection:
                connection.execute(_SENT, {"number": number, "when": when})
        self._taken.clear()


def _outbound(sender: str, mail: Row[Any]) -> Outbound:
    return Outbound(
        sender_name=mail.title,
        sender=sender,
        recipient=mail.recipient,
        subject=mail.subject,
        message_id=mail.message_id,
        date=mail.written.astimezone(ZoneInfo(mail.timezone)),
        references=mail.references,
        is_reply=mail.is_reply,
        text=mail.text,
        html=mail.html,
        attachments=mail.attachments,
    )


def _bytes(outbound: Outbound) -> bytes:
    try:
        return compose(outbound)
    except Exception as error:
        raise RefusedError(f"the mail cannot be put together ({type(error).__name__})", final=True) from None


def _refused(turn: Turn, mail: Outgoing, refusal: RefusedError) -> bool:
    """Whether the mail is given up. Until then, each pause is as long as all the waiting before it."""
    mail.error = str(refusal)
    mail.first_refused = mail.first_refused or turn.now
    waited = turn.now - mail.first_refused
    log.warning("Mail %d was not taken: %s", mail.id, refusal)
    if not refusal.final and waited < GIVE_UP_AFTER:
        mail.not_before = turn.now + min(waited, LONGEST_PAUSE)
        return False
    mail.state = Sending.FAILED
    # Each of the list's mails is worth a word to the editors; a player's address only one.
    marked = turn.session.get(Bounce, mail.recipient)
    if mail.audience == Audience.LIST or (mail.audience == Audience.PLAYER and not marked):
        turn.session.merge(Bounce(address=mail.recipient, at=turn.now))
        tell_editors(turn, Undeliverable(mail.id, mail.recipient, mail.error))
    return True
