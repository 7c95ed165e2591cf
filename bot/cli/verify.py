"""The command that checks a published record."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.app import FAILURE, Json, app, fail, print_json
from bot.rules.replay import NewerRecordError, RecordError, differences

LARGEST_RECORD = 10_000_000
_PIECE = re.compile(r"(?P<record>.+)\.(?P<number>[1-9][0-9]{0,2})of(?P<count>[1-9][0-9]{0,2})")


class WrongFilesError(Exception):
    """The files are not one whole record, which says nothing against the record."""


@app.command()
def verify(
    files: Annotated[
        list[Path],
        typer.Argument(
            exists=True,
            dir_okay=False,
            help="From the site or the results mail: .json, .json.gz, or its pieces.",
        ),
    ],
    announced: Annotated[
        str | None, typer.Option("--hash", help="The hash from the list's first mail.")
    ] = None,
    seal: Annotated[str | None, typer.Option(help="The seal from the round's line-up.")] = None,
    as_json: Json = False,
) -> None:
    """Replay a round's record, and show its rolls in words."""
    from bot.reports.renderer import Renderer

    file = files[0]
    try:
        record = json.loads(_unpacked(_in_order(files)))
        faults = [
            f"{place} is {given!r:.70}, but the replay gives {right!r:.70}"
            for place, given, right in differences(record)
        ]
    except (NewerRecordError, WrongFilesError) as error:
        cure = " Upgrade ludi to verify it." if isinstance(error, NewerRecordError) else ""
        faults = [f"{file.name} cannot be checked: {error}.{cure}"]
        if not as_json:
            # "Does not verify" would accuse a record that may be sound.
            fail(faults[0])
    except (ValueError, RecursionError) as error:
        faults = [f"{file.name} is not a sound record: {error}"]
    if not faults and announced and announced.strip().lower() != record["seed_hash"]:
        faults = [f"the seed's hash is {record['seed_hash']}, which is not the one announced"]
    if not faults and seal and seal.strip().lower() != record.get("seal", {}).get("hash"):
        faults = ["its seal is not the one announced"]
    if as_json:
        print_json({"ok": not faults, "faults": faults, "seed_hash": None if faults else record["seed_hash"]})
        raise typer.Exit(FAILURE if faults else 0)
    if faults:
        fail("\n".join(["The record does NOT verify:", *(f"  {fault}" for fault in faults[:10])]))
    words = Renderer().words("parts/verify.html", {"record": record})
    typer.echo("".join(c for c in words if c.isprintable() or c == "\n"))
    typer.echo(f"\nThe record verifies. Its seed has the hash\n{record['seed_hash']}")
    typer.echo(
        "as announced." if announced else "Compare that with the first mail of these games on the list."
    )
    if "seal" in record:
        typer.echo(
            f"It opens this seal, for drand's round {record['beacon']['round']}:\n{record['seal']['hash']}"
        )
        typer.echo("as announced." if seal else "Compare both with the line-up.")


def _in_order(files: Sequence[Path]) -> list[Path]:
    """A piece that is not given is looked for beside those that are."""
    given = {file.name: file for file in files}
    piece = _PIECE.fullmatch(files[0].name)
    names = [files[0].name]
    if piece:
        names = [f"{piece['record']}.{n}of{piece['count']}" for n in range(1, int(piece["count"]) + 1)]
    if given.keys() - names or len(given) < len({file.resolve() for file in files}):
        raise WrongFilesError("give one record, or the pieces of one")
    for name in names:
        if beside := [file.with_name(name) for file in files if file.with_name(name).is_file()]:
            given.setdefault(name, beside[0])
    if missing := [name for name in names if name not in given]:
        raise WrongFilesError(
            f"it lacks {', '.join(missing)}. Save every piece from the list's mails in one folder"
        )
    return [given[name] for name in names]


def _unpacked(files: Sequence[Path]) -> bytes:
    if sum(file.stat().st_size for file in files) > LARGEST_RECORD:
        raise RecordError("it is far too large")
    content = b"".join(file.read_bytes() for file in files)
    # By its first bytes, since some mail clients unpack a file and keep its name.
    if content.startswith(b"\x1f\x8b"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(LARGEST_RECORD + 1)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise RecordError("it is damaged or cut short, and cannot be unpacked") from error
    if len(content) > LARGEST_RECORD:
        raise RecordError("it is far too large")
    return content
