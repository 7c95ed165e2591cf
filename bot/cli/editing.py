"""The editor's commands during the games. They only queue mail; the running bot sends it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.app import TERMINAL, WRONG_CALL, Json, Who, acting, app, fail, looking, print_json

if TYPE_CHECKING:
    from bot.games.context import Turn


@app.command()
def overview(call: typer.Context, as_json: Json = False) -> None:
    """Who has answered and who has not, and what is held, bounced or set aside."""
    from bot.games.trouble.finding import troubles
    from bot.games.views import facts, overview

    with looking(call) as turn:
        found = troubles(turn)
        if as_json:
            return print_json(overview.as_json(turn, found))
        return typer.echo(turn.context.renderer.say(overview.in_full(turn, found), facts.public(turn)))


@app.command()
def enter(
    call: typer.Context,
    player: Who,
    lines: Annotated[
        list[str] | None, typer.Argument(help='Such as "Driver: Diocles". [default: standard input]')
    ] = None,
) -> None:
    """Enter for a player, or correct their entry. The player is told."""
    from bot.games.editor import commands
    from bot.games.views import facts

    text = "\n".join(lines) if lines else _typed()
    with _ordering(call) as turn:
        found = commands.find(turn, player)
        commands.enter(turn, TERMINAL, found, text)
        now = facts.player(turn, found)
    missing = f"is not finished (missing: {', '.join(now.missing) or 'nothing, but it breaks the rulebook'})"
    state = {"seated": "has a seat", "withdrawn": "is withdrawn"}.get(
        now.state or "", "is a standby" if now.complete else missing
    )
    typer.echo(f"The entry of {now.name} {state}. The bot will tell the player.")


@app.command()
def withdraw(call: typer.Context, player: Who) -> None:
    """Withdraw a player from these games. The player is told."""
    from bot.games.editor import commands

    with _ordering(call) as turn:
        commands.withdraw(turn, TERMINAL, commands.find(turn, player))
    typer.echo("Withdrawn. The bot will tell the player.")


@app.command()
def reinstate(call: typer.Context, player: Who) -> None:
    """Take back a withdrawal, until that player's next start. The player is told."""
    from bot.games.editor import commands
    from bot.registry.models import SeatState

    with _ordering(call) as turn:
        commands.reinstate(turn, TERMINAL, found := commands.find(turn, player))
        standby = turn.seat_for(found).state == SeatState.STANDBY
    typer.echo(
        f"Reinstated{', as a standby: no seat is free' if standby else ''}. The bot will tell the player."
    )


@app.command()
def rename(
    call: typer.Context,
    player: Who,
    name: Annotated[str | None, typer.Option(help="The player's own name.")] = None,
    driver: str | None = None,
    chariot: str | None = None,
) -> None:
    """Correct the name of a player, or of their driver or chariot. The player is told."""
    from bot.games.editor import commands

    names = {
        field: new
        for field, new in (("player", name), ("driver", driver), ("chariot", chariot))
        if new is not None
    }
    if not names:
        fail("Give the new name with --name, --driver or --chariot.", WRONG_CALL)
    with acting(call) as turn:
        found = commands.find(turn, player)
        for field, new in names.items():
            commands.rename(turn, TERMINAL, found, field, new.strip())
    typer.echo("Corrected. The bot will tell the player.")


@app.command()
def remit(call: typer.Context, player: Who) -> None:
    """Remit one fine. The player is told."""
    from bot.games.editor import commands

    with acting(call) as turn:
        commands.remit(turn, TERMINAL, found := commands.find(turn, player))
        fines = found.fines
    typer.echo(f"Remitted. Fines left: {fines}. The bot will tell the player.")


@app.command()
def postpone(call: typer.Context, days: Annotated[int, typer.Argument(min=1)]) -> None:
    """Move all that remains by whole days. The list and the players are told."""
    from bot.games.calendar import slots
    from bot.games.editor import commands
    from bot.reports.dates import when

    with acting(call) as turn:
        commands.postpone(turn, TERMINAL, days)
        slot = slots.pending(turn)[0]
        words = f"Postponed. Next: the {slot.step}, on {when(turn.local(slot.due))}."
    typer.echo(words)


@app.command()
def call_off(
    call: typer.Context,
    reason: Annotated[str, typer.Option(help="A few words for the list.")] = "",
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """End these games for good, without a winner. The list and the players are told."""
    from bot.games.editor import commands

    if not yes:
        typer.confirm("This cannot be undone. Call the games off?", abort=True)
    with acting(call) as turn:
        commands.call_off(turn, TERMINAL, reason)
    typer.echo("The games are called off. The bot will tell the list and the players.")


@app.command()
def foreword(
    call: typer.Context,
    text: Annotated[str | None, typer.Argument(help='"" takes it back. [default: standard input]')] = None,
) -> None:
    """Put words of your own at the head of the next mail to the list."""
    from bot.games.editor import commands

    words = _typed() if text is None else text
    with acting(call) as turn:
        commands.foreword(turn, TERMINAL, words)
    typer.echo(
        "It goes out with the next mail to the list." if words.strip() else "There is now no foreword."
    )


@app.command()
def resend(
    call: typer.Context,
    which: Annotated[str, typer.Argument(help="A mail's number, a player's name, or \"list\".")],
) -> None:
    """Send again what could not be delivered to someone, or else their latest mail."""
    from bot.games.editor import commands

    with acting(call) as turn:
        recipients = [mail.recipient for mail in commands.resend(turn, TERMINAL, which)]
    typer.echo(f"Mails queued again for {recipients[0]}: {len(recipients)}.")


@app.command()
def beacon(
    call: typer.Context,
    signature: Annotated[
        str | None, typer.Argument(help="Or a relay's whole answer. [default: standard input]")
    ] = None,
) -> None:
    """Give the bot the drand signature that the results wait for, when it can reach no relay."""
    from bot.games.editor import commands

    text = _typed() if signature is None else signature
    with acting(call) as turn:
        commands.paste_signature(turn, TERMINAL, text)
    typer.echo("The signature is true. The bot will run the round with it.")


@contextmanager
def _ordering(call: typer.Context) -> Iterator["Turn"]:
    """An order given after a start must not reach that round, however late the bot is."""
    from bot.games.calendar import slots
    from bot.games.context import RefusalError
    from bot.games.restoring import replay

    with acting(call) as turn:
        ahead = slots.pending(turn)
        # A replay that has stopped may need an editor's lost entry once more.
        if (
            ahead
            and not replay.expected(turn)
            and ahead[0].window is None
            and any(each.step == "start" and each.due <= turn.now for each in ahead)
        ):
            raise RefusalError("A start is overdue, and comes first. Run `ludi run --once`, then try again.")
        yield turn


def _typed() -> str:
    if sys.stdin.isatty():
        typer.echo("Type or paste the text, and end it with Ctrl-D (Ctrl-Z and Enter on Windows).", err=True)
    try:
        return sys.stdin.read(100_000)
    except UnicodeDecodeError:
        fail("That is not UTF-8 text.")
