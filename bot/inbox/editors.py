"""An editor's commands by mail. Each is a fixed first line, and needs proof as a player's order does."""

import re

from bot.games.context import RefusalError, note
from bot.games.editor import commands
from bot.games.mail.keys import key_for
from bot.games.mail.queue import write
from bot.games.orders import OrderTime
from bot.games.players.roster import player_named
from bot.games.views.overview import overview
from bot.inbox import holds
from bot.inbox.caps import Allowance, as_reply, reply_to_player, reply_to_stranger
from bot.inbox.incoming import Incoming, Outcome
from bot.registry.models import Hold

_COMMAND = re.compile(
    r"(?:(?P<overview>overview)|(?P<foreword>foreword)|enter for:? (?P<player>\S.{0,120}?)"
    r"|postpone (?:by )?(?P<days>[0-9]{1,4}) days?)[ .:!]*",
    re.IGNORECASE,
)


def answer(incoming: Incoming) -> Outcome | None:
    """None for a mail that is no business of the desk."""
    turn, sender = incoming.turn, incoming.envelope.sender
    editors, text = turn.settings.mail.editors, incoming.reading.text.strip()
    command = _first_line(text)
    hold = holds.answered_by(incoming)
    if hold and hold.command and hold.address in editors and not command:
        return _settle(incoming, hold)
    player = incoming.sender
    if sender not in editors:
        if not command or not (player or incoming.reading.our_subject or incoming.keys):
            return None
        if command["player"] and not player_named(turn, command["player"]):
            return None
        # Read as an order, "enter for" a rival would change the writer's own entry.
        told = [note("editors_only")]
        reply_to_player(incoming, player, False, told, problems=()) if player else reply_to_stranger(
            incoming, told
        )
        return Outcome.ANSWERED
    if command and incoming.returns_key_of(sender):
        _carry_out(incoming, sender, text, incoming.given)
    elif command:
        hold = holds.place(incoming, sender, command=text)
        _reply(incoming, sender, "asked", hold.token, command=text)
        return Outcome.HELD
    elif not player and incoming.keys and not incoming.reading.order.bare:
        _reply(incoming, sender, "no_command")
    else:
        return None
    return Outcome.ANSWERED


def _first_line(text: str) -> re.Match[str] | None:
    return _COMMAND.fullmatch(" ".join(text.partition("\n")[0][:200].split()))


def _settle(incoming: Incoming, hold: Hold) -> Outcome:
    answer = incoming.reading.answer
    if hold.open and answer is None and holds.ask_again(hold):
        _reply(incoming, hold.address, "asked", hold.token, command=hold.command)
        return Outcome.ANSWERED
    confirmed, hold.open = hold.open and answer, False
    if confirmed:
        _carry_out(incoming, hold.address, hold.command or "", OrderTime.of(hold))
        return Outcome.CONFIRMED
    _reply(incoming, hold.address, "not_done", reason="")
    return Outcome.DROPPED


def _carry_out(incoming: Incoming, editor: str, text: str, given: OrderTime) -> None:
    turn, command, rest = incoming.turn, _first_line(text), text.partition("\n")[2]
    assert command
    try:
        if command["player"]:
            commands.enter(turn, editor, commands.find(turn, command["player"]), rest, given)
        elif command["days"]:
            commands.postpone(turn, editor, int(command["days"]))
        elif command["foreword"]:
            commands.foreword(turn, editor, rest)
    except RefusalError as refusal:
        _reply(incoming, editor, "not_done", reason=str(refusal))
    else:
        _reply(incoming, editor, "overview" if command["overview"] else "done", overview=overview(turn))


def _reply(incoming: Incoming, editor: str, code: str, question: str = "", **told: object) -> None:
    turn = incoming.turn
    proven = incoming.returns_key_of(editor)
    tokens = [key_for(turn, editor), *([question] if question else [])]
    mail = write(turn, editor, "editors", tokens=tokens, note=note(code, **told))
    as_reply(incoming, mail, Allowance.PROVEN if proven else Allowance.UNPROVEN)
