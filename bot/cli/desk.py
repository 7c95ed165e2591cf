"""The editor's commands during the games. They only queue mail; the running bot sends it."""

from typing import Annotated

import typer

from bot.cli.app import acting, app

TERMINAL = "the command line"


@app.command()
def resend(
    context: typer.Context,
    which: Annotated[str, typer.Argument(help="A mail's number, a player's name, or \"list\".")],
) -> None:
    """Send again what could not be delivered to someone, or else their latest mail."""
    from bot.games import desk

    with acting(context) as turn:
        recipients = [mail.recipient for mail in desk.resend(turn, TERMINAL, which)]
    typer.echo(f"Queued for {recipients[0]}: {len(recipients)}.")
