"""How the files beside this one were made. It runs only in a checkout of ludi 0.1.0 (commit c42b44c):

    PYTHONPATH=. python path/to/make.py FOLDER

Each of the two folders that it writes is one installation, stopped in the middle of its games:

    ludi.toml, ludi.sqlite3.xz   the settings and the registry
    mailbox.json.xz              every mail that had come in
    printed.json                 what 0.1.0's commands printed with --json
    facts.json                   the time, the mails to answer, the tickets, and the mail still queued

The files stand for data that people already have, so they are never made again to suit a later ludi.
"""

import hashlib
import json
import lzma
import random
import re
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from unittest.mock import patch

from bot.games.circus import Circus
from bot.games.letters import News
from bot.rules.shelf import RULEBOOKS
from tests.inbox.test_machines import bounce_of
from typer.testing import CliRunner

from bot.cli import app, setup
from bot.games import rounds
from bot.rules.dice import SeededDice
from bot.rules.round import qualifiers
from tests import stage as cast
from tests.paper import any_entry
from tests.stage import BOT, EDITOR, LIST, Stage, form, name, rome

ALIAS, STRANGER = "villa@example.net", "viator@example.net"
COMMANDS = ("status", "players list", "log", "overview")


def ludi(stage, *words):
    with patch("bot.games.circus.Circus", partial(Circus, clock=stage.circus.clock, entropy=stage.entropy)):
        result = CliRunner().invoke(app, ["--config", str(stage.file), *words], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def init(stage, *options):
    """The settings that `ludi init` writes in 2002, with servers on loopback."""
    stage.file.unlink()
    propose = setup.propose
    with patch.object(setup, "propose", lambda day, rounds, _: propose(day, rounds, datetime(2002, 1, 1))):
        people = ("--address", BOT, "--list", LIST, "--editor", EDITOR)
        servers = ("--imap-host", "127.0.0.1", "--smtp-host", "127.0.0.1")
        ludi(stage, "init", *people, *servers, "--first-race", "2002-10-28", *options)
    text = re.sub(r'port = \d+\nsecurity = "tls"', 'port = 1\nsecurity = "none"', stage.file.read_text())
    stage.file.write_text(text)


def plot(stage, n, text):
    return re.search(r"ticket\s+is\s+(\w+)", stage.reply(n, text).text)[1]


def rig(stage, round_number, rolls):
    def wanted(seed):
        return all(SeededDice(seed, f"attempt/{ticket}").roll(100) in rolls[ticket] for ticket in rolls)

    stage.rig(round_number, wanted)


def headers(mail):
    return {"to": mail.to, "subject": mail.subject, "id": mail.id}


def hold(stage, sender, text):
    """An order without a key, and the question that it brings."""
    (question,) = stage.write(sender, text)
    assert "[Q-" in question.subject, question
    return headers(question) | {"order": text}


def past_games(stage):
    stage.now = rome("04-01 09:00")
    stage.begin("megalesia-2755")
    stage.enter(range(15))
    ludi(stage, "enter", name(15), *form(15).splitlines())
    ludi(stage, "rename", name(2), "--chariot", "Nox Atra")
    ludi(stage, "foreword", "Quirites, the spring games are open.")
    murder, botched = plot(stage, 0, "Assassination: red"), plot(stage, 2, "Sabotage: white")
    rig(stage, 1, {murder: range(1, 31), botched: range(46, 101)})
    stage.finish()
    ludi(stage, "rename", name(1), "--name", "Livia Aurea Maior")
    for id, rulebook in (("apollinares-2755", "societas"), ("romani-2755", "circus-minimus")):
        stage.run(stage.now + timedelta(days=60))
        stage.begin(id, rounds=2, rulebook=rulebook, entry="open")
        book, chance = RULEBOOKS[rulebook], random.Random(0)
        for n in range(2, 10):
            lines = {"tactics": None, "final_tactics": None, "factio": book.factiones[n % 4]}
            stage.write(n, form(n, **lines | any_entry(book, chance)))
        assert len(stage.seated) == 8
        stage.finish()


def racing_games(stage):
    """The quarter-finals are over, and the semi-finals have started but have no results."""
    past_games(stage)
    init(stage)
    stage.restart()
    stage.run(cast.INVITATIONS)
    invitations = {n: headers(stage.to(n)[-1]) for n in range(20) if name(n) in stage.status["invited"]}
    stage.enter(list(invitations)[:-1], name=None, tactics=6)
    ludi(stage, "withdraw", name(list(invitations)[-1]))
    rig(stage, 1, {plot(stage, 4, "Sabotage: blue"): range(46, 101)})
    stage.run_to(cast.QUARTER + cast.RESULTS)
    plotter = stage.still_in()[0]
    locked = plot(stage, plotter, f"Sabotage: {cast.COLOURS[(plotter + 1) % 4]}")
    stage.run_to(cast.SEMI)
    finalists = foreseen_finalists(stage)
    changer, attacker, canceller, leaver = finalists

    def rival(n):
        return next(cast.COLOURS[m % 4] for m in finalists[:3] if m % 4 != n % 4)

    stage.write(ALIAS, f"Name: {name(changer)}\nFinal tactics: 5")
    stage.reply(changer, "yes")
    tickets = {"semi": locked, "final": plot(stage, canceller, f"Sabotage: {rival(canceller)}")}
    questions = {
        "entry": hold(stage, changer, "Final tactics: 2"),
        "attack": hold(stage, attacker, f"Sabotage: {rival(attacker)}"),
        "cancelling": hold(stage, canceller, "Cancel my dirty action"),
        "withdrawal": hold(stage, leaver, "I withdraw"),
        "command": hold(stage, EDITOR, "postpone 2 days"),
    }
    with patch("bot.games.orders.carry_out", side_effect=KeyError):
        stage.write(canceller, "Final tactics: 4", stage.to(canceller)[-2])
    stage.arrive(bounce_of(stage.to(next(n for n in invitations if n not in finalists))[-1]))
    stage.run()
    editors_note = headers(stage.to(EDITOR)[-1])
    stage.post.down = True
    stage.mail(plotter, "status", stage.to(plotter)[-1])
    stage.mail(STRANGER, "help")
    ludi(stage, "resend", "list")
    stage.run(stage.now + timedelta(minutes=5))
    keys = {"player": invitations[changer], "editor": editors_note}
    return {"questions": questions, "keys": keys, "tickets": tickets, "alias": ALIAS}


def foreseen_finalists(stage):
    """Only a finalist's order for the final shows in a record, so the semi-finals are tried and undone."""
    with stage.circus.turn() as turn:
        record = rounds._decide(turn, turn.games.rounds[1], News())
        turn.session.rollback()
    return [lane["number"] - 1 for lane in qualifiers(record)]


def open_games(stage):
    """Entries are coming in."""
    init(stage, "--open", "--rounds", "1")
    stage.restart()
    stage.run(cast.INVITATIONS)
    stage.enter(range(2), tactics=6)
    stage.write(2, form(2, factio=None))
    questions = {"newcomer": hold(stage, 20, form(20)), "entry": hold(stage, 0, "Driver: Pontius")}
    return {"questions": questions, "keys": {"unfinished": headers(stage.to(2)[-1])}}


def write_json(file, value):
    text = (json.dumps(value, indent=1) + "\n").encode()
    file.write_bytes(lzma.compress(text) if file.suffix == ".xz" else text)


def save(stage, facts, folder):
    folder.mkdir(parents=True, exist_ok=True)
    printed = {each: json.loads(ludi(stage, *each.split(), "--json")) for each in COMMANDS}
    write_json(folder / "printed.json", printed)
    shutil.copyfile(stage.file, folder / "ludi.toml")
    ludi(stage, "backup", str(copy := stage.folder / "copy"))
    (folder / "ludi.sqlite3.xz").write_bytes(lzma.compress(copy.read_bytes(), preset=9 | lzma.PRESET_EXTREME))
    with closing(sqlite3.connect(copy)) as registry:
        tables = [row[0] for row in registry.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        rows = {each: registry.execute(f'SELECT count(*) FROM "{each}"').fetchone()[0] for each in tables}
    mails = [{"arrived": each.arrived.isoformat(), "raw": each.raw.decode()} for each in stage.mailbox.mails]
    write_json(folder / "mailbox.json.xz", mails)
    records = {
        f"{file.parent.name}/{file.name}": hashlib.sha256(file.read_bytes()).hexdigest()
        for file in sorted(stage.folder.glob("site/records/*/*.json"))
    }
    stage.post.down = False
    queued = [headers(mail) | {"text": mail.text} for mail in stage.run()]
    facts |= {"now": stage.now.isoformat(), "rows": rows, "records": records, "queued": queued}
    write_json(folder / "facts.json", facts)


def main(out, scratch):
    stage = Stage(scratch / "racing")
    save(stage, racing_games(stage), out / "racing")
    (out / "records").mkdir(exist_ok=True)
    for rulebook, record in {
        "nova-roma": "megalesia-2755/quarter",
        "societas": "apollinares-2755/final",
        "circus-minimus": "romani-2755/final",
    }.items():
        shutil.copyfile(stage.folder / f"site/records/{record}.json", out / f"records/{rulebook}.json")
    stage = Stage(scratch / "entries", players=4)
    save(stage, open_games(stage), out / "entries")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
