"""The last settings with which a run reached the mailbox.

They are kept beside the settings file, not in the registry: a broken file does not say where that is.
"""

import os
from pathlib import Path

from bot.config.sections import Settings, Source


def last_good(file: Path) -> Settings | None:
    try:
        return Settings.parse(Source(file, _copy_of(file).read_text(encoding="utf-8")))
    except (OSError, ValueError):
        return None


def keep_as_good(settings: Settings) -> None:
    """Raises OSError."""
    file, text = settings.source
    copy = _copy_of(file)
    if not copy.exists() or copy.read_bytes() != text.encode():
        draft = copy.with_name(f"{copy.name}.new")
        with open(draft, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
            stream.write(text.encode())
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(copy)


def _copy_of(file: Path) -> Path:
    return file.with_name(f"{file.name}.last-good")
