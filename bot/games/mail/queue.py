"""Writing mail: each is rendered here and queued, in the transaction that owes it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import delete

from bot.games.context import Note, RefusalError, Turn, note
from bot.games.mail.keys import KEY, key_for, tokens_in
from bot.games.views import facts
from bot.games.views.overview import overview
from bot.registry.models import Bounce, Outgoing, Player, Sending, Slot

MOST_ALARMS = 5

Attachment = Sequence[str]
"""File name, content type and text."""


class News(defaultdict[int, list[Note]]):
    """What a step has to tell each player, by player number, gathered so that each gets one mail."""

    def __init__(self) -> None:
        super().__init__(list)

    def send(self, turn: Turn) -> None:
        for number, notes in sorted(self.items()):
            tell(turn, turn.session.get_one(Player, number), *notes)


def write(
    turn: Turn,
    recipient: str,
    template: str,
    *,
    tokens: Sequence[str] = (),
    opens: Slot | None = None,
    attachments: Sequence[Attachment] = (),
    **told: Any,
) -> Outgoing:
    public = recipient == turn.settings.mail.list
    editors = () if public else turn.settings.mail.editors
    letter = turn.context.renderer.letter(template, {"games": facts.games(turn), "editors": editors, **told})
    unique = turn.token(f"mail {recipient} {turn.now} {letter.text}").lower()
    mail = Outgoing(
        games_id=turn.games.id,
        template=template,
        recipient=recipient,
        # Providers rewrite the Message-ID and people the subject, so the tokens stand in both.
        message_id=f"<{'.'.join([unique, *tokens])}@{turn.settings.mail.address.rpartition('@')[2]}>",
        subject=(letter.subject or turn.settings.games.subject) + "".join(f" [{token}]" for token in tokens),
        references=[],
        is_reply=False,
        text=letter.text,
        html=letter.html,
        attachments=[list(each) for each in attachments],
        written=turn.now,
        opens=opens.position if opens else None,
        state=Sending.QUEUED,
    )
    turn.session.add(mail)
    report_template_failures(turn)
    return mail


def report_template_failures(turn: Turn) -> None:
    failures = turn.context.renderer.failures
    while failures:
        if turn.first_time("template", failure := failures.pop()):
            tell_editors(turn, "template", error=failure)


def resend(turn: Turn, mail: Outgoing) -> Outgoing:
    """A copy, for the player's present address and with its present key."""
    player = turn.session.get(Player, mail.player_id) if mail.player_id else None
    recipient = player.email if player and mail.template != "stranger" else mail.recipient
    if mail.state in (Sending.QUEUED, Sending.WAITING):
        raise RefusalError(f"Mail {mail.id} is still on its way.")
    if not (recipient and mail.text) or mail.games_id != turn.games.id:
        raise RefusalError(f"Mail {mail.id} belongs to earlier games, or to a player who has been forgotten.")
    same = (
        "games_id",
        "template",
        "player_id",
        "references",
        "is_reply",
        "opens",
        "text",
        "html",
        "attachments",
    )
    copy = Outgoing(**{name: getattr(mail, name) for name in same}, recipient=recipient, written=turn.now)
    # Under its old Message-ID, a provider would drop the copy as a repeat.
    unique = turn.token(f"again {mail.message_id} {turn.now}").lower()
    copy.message_id, copy.subject = f"<{unique}{mail.message_id[len(unique) + 1 :]}", mail.subject
    for old in tokens_in(KEY, mail.message_id):
        key = key_for(turn, recipient)
        copy.message_id, copy.subject = copy.message_id.replace(old, key), copy.subject.replace(old, key)
    copy.state = Sending.QUEUED
    mail.state = Sending.DROPPED if mail.state == Sending.FAILED else mail.state
    turn.session.execute(delete(Bounce).where(Bounce.address == recipient))
    turn.session.add(copy)
    return copy


def announce(turn: Turn, template: str, **told: Any) -> None:
    foreword, turn.games.foreword = turn.games.foreword, None
    mail = write(turn, turn.settings.mail.list, template, foreword=foreword, **told)
    turn.games.site_due = turn.now
    if turn.games.thread:
        mail.subject = f"Re: {mail.subject}"
        mail.references = [turn.games.thread]
    else:
        turn.games.thread = mail.message_id


def write_to(turn: Turn, player: Player, template: str, question: str = "", **told: Any) -> Outgoing | None:
    """Always to the listed address. A player who has been forgotten has none, and gets no mail."""
    if not player.email:
        return None
    tokens = [key_for(turn, player.email), *([question] if question else [])]
    mail = write(turn, player.email, template, tokens=tokens, you=facts.player(turn, player), **told)
    mail.player_id = player.id
    return mail


def tell(turn: Turn, player: Player, *notes: Note) -> Outgoing | None:
    """News that the player did not ask for."""
    return write_to(turn, player, "news", notes=notes)


def write_to_stranger(
    turn: Turn, address: str, notes: Sequence[Note], question: str = "", **told: Any
) -> Outgoing:
    """It carries no key, and no secret but what came from that address."""
    told = {"problems": (), "held": None, **told}
    return write(turn, address, "stranger", tokens=[question] if question else [], notes=notes, **told)


def brief_editors(turn: Turn, code: str, **told: Any) -> None:
    """A note at one of the few steps of the games."""
    _write_to_editors(turn, code, overview=overview(turn), **told)


def tell_editors(turn: Turn, code: str, **told: Any) -> None:
    """Something needs them. Whatever goes wrong, they get only so many of these in a day."""
    today = turn.local(turn.now).date()
    if number := next((n for n in range(1, MOST_ALARMS + 1) if turn.first_time("alarm", today, n)), None):
        _write_to_editors(turn, code, last_today=number == MOST_ALARMS, **told)


def _write_to_editors(turn: Turn, code: str, **told: Any) -> None:
    for editor in turn.settings.mail.editors:
        write(turn, editor, "editors", tokens=[key_for(turn, editor)], note=note(code, **told))
