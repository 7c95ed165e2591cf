"""What all commands share: the settings file, the two forms of output, and errors without a traceback."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from bot.rules.names import JOINERS

if TYPE_CHECKING:
    from bot.config import Settings
    from bot.games.context import Context, Turn

FAILURE = 1
WRONG_CALL = 2

Json = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]

Who = Annotated[str, typer.Argument(help="The player's name or address.")]
TERMINAL = "the command line"
"""Who the log says did what was done with a command."""

app = typer.Typer(
    help="Runs Roman chariot races by email.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def choose_settings(
    call: typer.Context,
    config: Annotated[Path, typer.Option(metavar="FILE", help="The settings file.")] = Path("ludi.toml"),
) -> None:
    call.obj = config


def fail(message: object, status: int = FAILURE) -> NoReturn:
    typer.echo(str(message), err=True)
    raise typer.Exit(status)


def print_json(value: object) -> None:
    typer.echo(json.dumps(value, indent=2, default=datetime.isoformat))


def print_table(rows: Iterable[Sequence[object]]) -> None:
    cells = [
        ["".join(c if c.isprintable() or c in JOINERS else "?" for c in str(cell)) for cell in row]
        for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        typer.echo("  ".join(map(str.ljust, row, widths)).rstrip())


def said(moment: str | None) -> str:
    return f"{datetime.fromisoformat(moment):%a %d %b %Y, %H:%M}" if moment else "never"


def new_folder(folder: Path) -> Path:
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        fail(f"{folder} is not empty. Name a new folder.", WRONG_CALL)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        fail(f"{folder}: {error.strerror}.")
    return folder


def read_settings(call: typer.Context) -> "Settings":
    from bot import config

    try:
        return config.load(call.obj)
    except config.SettingsError as error:
        fail(error, WRONG_CALL)


@contextmanager
def plain_errors(call: typer.Context) -> Iterator[None]:
    import sqlite3

    from sqlalchemy.exc import DatabaseError

    from bot.config import SettingsError
    from bot.games.context import RefusalError
    from bot.registry.connection import RegistryError
    from bot.site import SiteError

    try:
        yield
    except SettingsError as error:
        fail(f"{call.obj.name}: {error}", WRONG_CALL)
    except (RefusalError, RegistryError, SiteError) as error:
        fail(error)
    except (DatabaseError, sqlite3.Error) as error:
        fail(f"The registry cannot be used: {getattr(error, 'orig', error)}. Nothing was changed.")
    except BrokenPipeError:
        raise
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}.")


@contextmanager
def open_context(call: typer.Context) -> Iterator["Context"]:
    from bot.games.context import Context

    with plain_errors(call):
        context = Context(read_settings(call))
        try:
            yield context
        finally:
            context.engine.dispose()


@contextmanager
def looking(call: typer.Context) -> Iterator["Turn"]:
    """Print after it ends: a pager that waits would otherwise keep a running bot from the registry."""
    from bot.games.settings import apply

    with open_context(call) as context, apply.looking(context) as turn:
        yield turn


@contextmanager
def acting(call: typer.Context) -> Iterator["Turn"]:
    from bot.games.settings.apply import apply_settings

    with open_context(call) as context:
        apply_settings(context, context.settings)
        with context.turn() as turn:
            yield turn
