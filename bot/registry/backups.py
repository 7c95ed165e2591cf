"""The bot's own recent copies of the registry, in a folder beside it."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from bot.registry.connection import back_up

KEPT = 10
_MARKS = "SELECT secret, body FROM mark, identity WHERE state IN ('new', 'written') ORDER BY mark.id"


def newest(database: Path) -> Path | None:
    return next(reversed(_all(database)), None)


def save(database: Path, *, replacing: bool = False) -> None:
    """Raises OSError or sqlite3.Error. `replacing` brings the newest up to date in place of adding one."""
    folder, older = _folder(database), _all(database)
    folder.mkdir(mode=0o700, exist_ok=True)
    number = int(older[-1].stem) + (not replacing) if older else 1
    (draft := folder / "draft").unlink(missing_ok=True)
    back_up(database, draft)
    draft.replace(folder / f"{number:06}.sqlite3")
    for each in _all(database)[:-KEPT]:
        each.unlink()


def start_afresh(database: Path) -> None:
    """One new copy takes the place of all that the bot has made, also before a migration."""
    save(database)
    migrated = (
        each for each in database.parent.iterdir() if each.name.startswith(f"{database.name}.before-")
    )
    for each in [*_all(database)[:-1], *migrated]:
        each.unlink()


def marks_in(backup: Path) -> list[tuple[bytes, dict[str, Any]]]:
    """The body of each mark, after the secret of its registry. A damaged copy has none."""
    try:
        with closing(sqlite3.connect(f"{backup.absolute().as_uri()}?immutable=1", uri=True)) as database:
            rows = database.execute(_MARKS).fetchall()
    except sqlite3.Error:
        return []
    return [(secret, json.loads(body)) for secret, body in rows]


def _folder(database: Path) -> Path:
    return database.with_name(f"{database.stem}-backups")


def _all(database: Path) -> list[Path]:
    return sorted(_folder(database).glob(f"{'[0-9]' * 6}.sqlite3"))
