"""Scores the mail reader on a folder of labelled mails, and exits with 1 if it misses the bar.

    python tools/score_mail.py FOLDER

FOLDER holds either orders (*.eml, with their readings in expected.json) or the groups automatic/, ordinary/
and replies/ (the last with the phrases that each reply keeps and drops in replies/expected.json).
"""

import argparse
import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bot.reading import MailKind, Reading, read_mail
from bot.rules.orders import Attack, of_kind
from bot.rules.rulebooks import RULEBOOKS

DEFAULT = "nova-roma"
HISTORY_DROPPED = 0.95


def read(path: Path, rulebook: str = DEFAULT) -> Reading:
    types = {".txt": "plain", ".html": "html"}
    header = f"Content-Type: text/{types[path.suffix]}; charset=utf-8\n\n" if path.suffix in types else ""
    return read_mail(header.encode() + path.read_bytes(), RULEBOOKS[rulebook])


def stated(attacks: list[Attack]) -> dict[str, str]:
    return {key: str(value) for each in attacks[:1] for key, value in vars(each).items() if value}


def is_right(reading: Reading, expected: Mapping[str, Any]) -> bool:
    fields, dirty = reading.fields, stated(of_kind(Attack, reading.orders))
    if reading.kind is MailKind.DIRTY:
        fields, dirty = dict(dirty), {}
    elif reading.kind is not MailKind.ENTRY:
        fields, dirty = {}, {}
    if expected.get("may_ask") and reading.problems:
        return fields.items() <= expected["fields"].items() and dirty in ({}, expected.get("dirty"))
    return (
        reading.kind in (expected["kind"], *expected.get("also", ()))
        and fields == expected["fields"]
        and dirty == expected.get("dirty", {})
        and bool(reading.problems) == bool(expected.get("problems"))
    )


def report(what: str, results: Mapping[str, bool], bar: float = 1) -> bool:
    print(f"{what}: {sum(results.values())} of {len(results)}")
    for name in (name for name, right in results.items() if not right):
        print(f"  missed {name}")
    return sum(results.values()) >= bar * len(results)


def score_orders(folder: Path) -> list[bool]:
    results = {}
    for name, expected in json.loads((folder / "expected.json").read_text("utf-8")).items():
        rulebook = expected.get("rulebook", DEFAULT)
        if rulebook in RULEBOOKS:
            results[name] = is_right(read(folder / name, rulebook), expected)
        else:
            results[f"{name} (no rulebook {rulebook})"] = False
    return [report("orders read right", results)]


def score_groups(folder: Path) -> list[bool]:
    def automatic(group: str) -> dict[str, bool]:
        paths = sorted((folder / group).rglob("*.eml"))
        return {str(path.relative_to(folder)): read(path).kind is MailKind.AUTOMATIC for path in paths}

    labels = folder / "replies" / "expected.json"
    replies = json.loads(labels.read_text("utf-8")) if labels.exists() else {}
    texts = {name: " ".join(read(labels.parent / name).text.split()) for name in replies}

    def found(name: str, key: str) -> list[bool]:
        return [" ".join(phrase.split()) in texts[name] for phrase in replies[name][key]]

    dropped = {name: not any(found(name, "drops")) for name in replies if replies[name]["drops"]}
    return [
        report("automatic mail known as such", automatic("automatic")),
        report(
            "ordinary mail taken as a person's", {n: not taken for n, taken in automatic("ordinary").items()}
        ),
        report("replies with their new text kept", {name: all(found(name, "keeps")) for name in replies}),
        report("replies with their history dropped", dropped, HISTORY_DROPPED),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if (folder / "expected.json").exists():
        return int(not all(score_orders(folder)))
    if not any((folder / group).is_dir() for group in ("automatic", "ordinary", "replies")):
        parser.error(f"{folder} holds neither expected.json nor automatic/, ordinary/ or replies/")
    return int(not all(score_groups(folder)))


if __name__ == "__main__":
    sys.exit(main())
