"""Opening the registry, bringing it up to date, and copying it."""

import os
import sqlite3
from contextlib import closing
from importlib.resources import files
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import DatabaseError

LOCK_WAIT_SECONDS = 20
MIGRATIONS = files("bot.migrations")


class RegistryError(Exception):
    """The registry cannot be used. The message says why."""


def open_registry(path: Path) -> Engine:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # SQLite gives its journal files the mode of the database.
        path.touch(mode=0o600) if not path.exists() else path.chmod(0o600)
        engine = _engine(path)
        _migrate(engine, path)
    except (OSError, sqlite3.Error, DatabaseError) as error:
        raise RegistryError(
            f"The registry {path} cannot be opened: {getattr(error, 'orig', error)}."
        ) from None
    return engine


def back_up(path: Path, copy: Path) -> None:
    """A consistent copy, even while the bot writes. An existing file is never replaced."""
    os.close(os.open(copy, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    try:
        with (
            closing(sqlite3.connect(path, LOCK_WAIT_SECONDS)) as source,
            closing(sqlite3.connect(copy)) as target,
        ):
            source.backup(target)
    except BaseException:
        copy.unlink()
        raise


def purge(path: Path) -> None:
    """Empty the journal, which keeps old copies of what has been deleted."""
    with closing(sqlite3.connect(path, LOCK_WAIT_SECONDS)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def revisions() -> list[str]:
    """Migrations are files named 0001_first.py, and so on."""
    names = (each.name for each in (MIGRATIONS / "versions").iterdir())
    return sorted(name[:4] for name in names if name[:4].isdigit() and name.endswith(".py"))


def _engine(path: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": LOCK_WAIT_SECONDS, "isolation_level": None},
        hide_parameters=True,  # they hold secret orders, and errors reach the log
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A reader that turns writer fails at once with "locked"; one that begins as a writer waits.
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    return engine


def _migrate(engine: Engine, path: Path) -> None:
    with engine.begin() as connection:
        tables = connection.exec_driver_sql("SELECT name FROM sqlite_master").scalars().all()
        if tables and "alembic_version" not in tables:
            raise RegistryError(f"{path} is some other program's database. Change storage.database.")
        stored = connection.exec_driver_sql("SELECT * FROM alembic_version").scalar() if tables else None
        known = revisions()
        if stored == known[-1]:
            return
        if stored and stored not in known:
            raise RegistryError(f"{path} was written by a newer version of ludi. Upgrade ludi to open it.")
        if stored:
            copy = path.with_name(f"{path.name}.before-{known[-1]}")
            copy.unlink(missing_ok=True)  # left by a migration that failed, and so changed nothing
            back_up(path, copy)
        _upgrade(connection)


def _upgrade(connection: Connection) -> None:
    # Alembic is large, and most starts do not need it.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
