"""An editor's commands by mail. Each is a fixed first line, and needs proof as a player's order does."""

import re
from collections.abc import Sequence

from bot.games.context import RefusalError
from bot.games.editor import commands
from bot.games.editor.acts import log_refusal
from bot.games.mail.queue import write_to_editor
from bot.games.orders import OrderTime
from bot.games.players.roster import player_named
from bot.games.restoring import replay, stops
from bot.games.trouble.finding import troubles
from bot.games.views.overview import in_full
from bot.inbox import holds
from bot.inbox.caps import Allowance
from bot.inbox.incoming import Incoming
from bot.inbox.repeats import is_one_too_many
from bot.inbox.replies import as_reply, reply_to_player, reply_to_stranger
from bot.notices import editors as told
from bot.notices import edits, log
from bot.notices.notice import Notice
from bot.notices.troubles import LongOverdue
from bot.registry.models import Hold

_COMMAND = re.compile(
    r"(?:(?P<overview>overview)|(?P<foreword>foreword)|(?P<resume>resume)|(?P<beacon>beacon)"
    r"|enter for:? (?P<player>\S.{0,120}?)"
    r"|postpone (?:by )?(?P<days>[0-9]{1,4}) days?)[ .:!]*",
    re.IGNORECASE,
)


def answer(incoming: Incoming) -> log.MailOutcome | None:
    """None for a mail that is no business of the desk."""
    turn, sender = incoming.turn, incoming.envelope.sender
    editors, text = turn.settings.mail.editors, _typed(incoming)
    command = _first_line(text)
    hold = incoming.hold
    if hold and hold.command and hold.address in editors and not command:
        return _settle(incoming, hold)
    player = incoming.sender
    if sender not in editors:
        if not command or not (player or incoming.reading.our_subject or incoming.keys):
            return None
        if command["player"] and not player_named(turn, command["player"]):
            return None
        # Read as an order, "enter for" a rival would change the writer's own entry.
        if player:
            reply_to_player(incoming, player, False, [edits.EditorsOnly()], with_problems=False)
        else:
            reply_to_stranger(incoming, [edits.EditorsOnly()])
        return log.Answered()
    if command and incoming.returns_key_of(sender):
        _carry_out(incoming, sender, text, incoming.given)
    elif command:
        hold = holds.place(incoming, sender, command=text)
        _reply(incoming, sender, [told.CommandHeld(text)], hold.token)
        return log.Held()
    elif not player and not incoming.reading.orders and (incoming.keys or incoming.reading.our_subject):
        if is_one_too_many(incoming):
            return log.Repeated()
        _reply(incoming, sender, [told.NoCommand(), told.Commands()])
    else:
        return None
    return log.Answered()


def is_command(incoming: Incoming) -> bool:
    held = incoming.hold is not None and incoming.hold.command is not None
    return not incoming.envelope.machine and (held or _first_line(_typed(incoming)) is not None)


def _typed(incoming: Incoming) -> str:
    """A yes to the question about the clock means "resume"."""
    editor = incoming.envelope.sender in incoming.turn.settings.mail.editors
    if editor and incoming.reading.answer and not incoming.hold and stops.overdue_since(incoming.turn):
        return "resume"
    return incoming.reading.text.strip()


def _first_line(text: str) -> re.Match[str] | None:
    return _COMMAND.fullmatch(" ".join(text.partition("\n")[0][:200].split()))


def _settle(incoming: Incoming, hold: Hold) -> log.MailOutcome:
    answer = incoming.reading.answer
    if hold.open and answer is None and holds.ask_again(hold):
        _reply(incoming, hold.address, [told.CommandHeld(hold.command or "")], hold.token)
        return log.Answered()
    confirmed, hold.open = hold.open and answer, False
    if confirmed:
        _carry_out(incoming, hold.address, hold.command or "", OrderTime.of(hold))
        return log.Confirmed()
    _reply(incoming, hold.address, [told.NotDone("")])
    return log.Dropped()


def _carry_out(incoming: Incoming, editor: str, text: str, given: OrderTime) -> None:
    turn, command, rest = incoming.turn, _first_line(text), text.partition("\n")[2]
    assert command
    try:
        if command["player"]:
            commands.enter(turn, editor, commands.find(turn, command["player"]), rest, given)
        elif command["days"]:
            commands.postpone(turn, editor, int(command["days"]))
        elif command["resume"]:
            if not isinstance(stops.stop(turn), LongOverdue):
                raise RefusalError("The bot is not waiting for a word about its clock.")
            replay.resume(turn, editor)
        elif command["beacon"]:
            commands.paste_signature(turn, editor, rest)
        elif command["foreword"]:
            commands.foreword(turn, editor, rest)
    except RefusalError as refusal:
        log_refusal(turn, editor, text.split()[0].lower())
        _reply(incoming, editor, [told.NotDone(str(refusal))])
    else:
        _reply(
            incoming,
            editor,
            [*([] if command["overview"] else [told.Done()]), *in_full(turn, troubles(turn))],
        )


def _reply(incoming: Incoming, editor: str, notices: Sequence[Notice], question: str = "") -> None:
    allowance = Allowance.PROVEN if incoming.returns_key_of(editor) else Allowance.UNPROVEN
    as_reply(incoming, write_to_editor(incoming.turn, editor, notices, question), allowance)
