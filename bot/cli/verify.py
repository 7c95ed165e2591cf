"""The command that checks a published record."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.app import FAILURE, Json, app, fail, print_json
from bot.reports.record_files import WrongFilesError, read_record
from bot.rules.replay import NewerRecordError, differences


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
        record = read_record(files)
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
