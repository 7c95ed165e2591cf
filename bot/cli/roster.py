"""Commands for the general list."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.app import Json, acting, app, fail, looking, print_json, print_table

players = typer.Typer(help="The general list of players.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(players, name="players")

Year = Annotated[int | None, typer.Option(min=1901, max=2699, help="[default: the year of the games]")]


@players.command("import")
def import_(
    context: typer.Context,
    file: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="CSV or xlsx: name, email, points.")
    ],
    year: Year = None,
    as_json: Json = False,
) -> None:
    """Add and update players from a spreadsheet. One bad row refuses the whole file."""
    from bot.cli.spreadsheet import read_players
    from bot.games.circus import RefusalError
    from bot.games.players import import_rows
    from bot.games.seats import offer_free_seats

    with acting(context) as turn:
        try:
            rows = read_players(file)
            changes = import_rows(turn, rows, year or turn.games.year)
        except RefusalError as error:
            fail(f"{file.name}: {error}\nNothing was imported.")
        offer_free_seats(turn)
    if as_json:
        return print_json(changes)
    for each in changes:
        edits = "; ".join(f"{key} {old} -> {new}" for key, (old, new) in each["changed"].items())
        typer.echo(f"added    {each['name']}" if each["added"] else f"changed  {each['name']}: {edits}")
    added = sum(each["added"] for each in changes)
    return typer.echo(f"{added} added, {len(changes) - added} changed, {len(rows) - len(changes)} unchanged.")


@players.command("list")
def list_(context: typer.Context, year: Year = None, as_json: Json = False) -> None:
    """Show the general list, best first."""
    from bot.games.standings import general_list

    with looking(context) as turn:
        rows = [
            {
                "name": each.player.name,
                "email": each.player.email,
                "points": each.points,
                "fines": each.player.fines,
                "banned": each.banned,
                "first_places": each.firsts,
            }
            for each in general_list(turn, year)
        ]
    if as_json:
        return print_json(rows)
    if not rows:
        return typer.echo("The general list is empty. Load it with `ludi players import FILE`.")
    lines = [
        (n, row["name"], row["email"] or "", row["points"], row["fines"], "banned" if row["banned"] else "")
        for n, row in enumerate(rows, 1)
    ]
    return print_table([("", "name", "email", "points", "fines", ""), *lines])
