"""The rules alone, as one small program that a visitor can download, read and run."""

import io
import zipfile
from functools import cache
from importlib.resources import files


@cache
def verifier() -> bytes:
    sources = {
        f"bot/rules/{each.name}": each.read_bytes()
        for each in files("bot.rules").iterdir()
        if each.name.endswith(".py")
    }
    sources |= {
        "bot/__init__.py": b"",
        "bot/reports/__init__.py": b"",
        "bot/reports/record_files.py": (files("bot.reports") / "record_files.py").read_bytes(),
        "__main__.py": (files("bot.site") / "standalone.py").read_bytes(),
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in sorted(sources):
            archive.writestr(zipfile.ZipInfo(name), sources[name], zipfile.ZIP_DEFLATED)
    return packed.getvalue()
