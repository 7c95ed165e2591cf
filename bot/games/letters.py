"""Writing mail: each is rendered here and queued, in the transaction that owes it."""

from collections.abc import Sequence
from typing import Any

from bot.games import facts
from bot.games.circus import Note, Turn, note
from bot.games.keys import key_for
from bot.registry.models import Outgoing, Player, Sending, Slot

Attachment = Sequence[str]
"""File name, content type and text."""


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
    letter = turn.circus.press.letter(template, {"games": facts.games(turn), "editors": editors, **told})
    unique = turn.token(f"mail {recipient} {turn.now} {letter.text}").lower()
    mail = Outgoing(
        games_id=turn.games.id,
        template=template,
        recipient=recipient,
        # Providers rewrite the Message-ID and people the subject, so the tokens stand in both.
        message_id=f"<{'.'.join([unique, *tokens])}@{turn.settings.mail.address.rpartition('@')[2]}>",
        subject=letter.subject + "".join(f" [{token}]" for token in tokens),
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
    return mail


def announce(turn: Turn, template: str, **told: Any) -> None:
    mail = write(turn, turn.settings.mail.list, template, **told)
    if turn.games.thread:
        mail.references = [turn.games.thread]
    else:
        turn.games.thread = mail.message_id


def write_to(turn: Turn, player: Player, template: str, question: str = "", **told: Any) -> Outgoing | None:
    """Always to the listed address. A player who has been forgotten has none, and gets no mail."""
    if not player.email:
        return None
    tokens = [key_for(turn, player.email), *([question] if question else [])]
    return write(turn, player.email, template, tokens=tokens, you=facts.player(turn, player), **told)


def tell(turn: Turn, player: Player, *notes: Note, opens: Slot | None = None) -> Outgoing | None:
    """News that the player did not ask for."""
    return write_to(turn, player, "news", notes=notes, opens=opens)


def tell_editors(turn: Turn, code: str, **told: Any) -> None:
    for editor in turn.settings.mail.editors:
        write(turn, editor, "editors", tokens=[key_for(turn, editor)], note=note(code, **told))
