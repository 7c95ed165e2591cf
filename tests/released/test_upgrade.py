"""What ludi 0.1.0 left on its users' disks keeps working.

These tests see ludi only from outside: through --json, records and mail. They hold whatever becomes of its
wording, modules and tables. 0.1.0/make.py tells how the files were made.
"""

import hashlib
import json
import lzma
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import lxml.html
import pytest

from tests.stage import EDITOR, LIST, Stage, address, name

RELEASED = Path(__file__).parent / "0.1.0"
FIRST_MIGRATION = Path(__file__).parents[2] / "migrations/versions/0001_first.py"


class Upgraded(Stage):
    """Today's ludi, started on the settings, the registry and the mailbox of 0.1.0."""

    def __init__(self, folder, source):
        # Not the seed that made the files, or a lost key could be drawn again and seem to be kept.
        super().__init__(folder, players=0, seed="upgraded")
        self.close()
        shutil.rmtree(folder)
        folder.mkdir()
        source = RELEASED / source
        shutil.copyfile(source / "ludi.toml", self.file)
        (folder / "ludi.sqlite3").write_bytes(lzma.decompress((source / "ludi.sqlite3.xz").read_bytes()))
        self.facts = json.loads((source / "facts.json").read_bytes())
        self.printed = json.loads((source / "printed.json").read_bytes())
        self.now = datetime.fromisoformat(self.facts["now"])
        self.mailbox, self.post = self.servers()
        for mail in json.loads(lzma.decompress((source / "mailbox.json.xz").read_bytes())):
            self.arrive(mail["raw"].encode(), datetime.fromisoformat(mail["arrived"]))
            self.written += 1
        self.restart()

    def answer(self, old_mail, text, sender=None):
        self.write(sender or old_mail["to"], text, SimpleNamespace(**old_mail))

    def confirm(self, kind):
        """Says yes to a question that 0.1.0 asked, and returns the name of the player who was asked."""
        question = self.facts["questions"][kind]
        self.answer(question, "yes")
        return self.name_of(question)

    def name_of(self, old_mail):
        return {each["email"]: each["name"] for each in self.printed["players list"]}.get(old_mail["to"])


@pytest.fixture
def racing(new_stage):
    """Three finished games, and a fourth whose semi-finals have started."""
    return new_stage(Upgraded, source="racing")


@pytest.fixture
def entries(new_stage):
    """Open games, before their deadline."""
    return new_stage(Upgraded, source="entries")


@pytest.fixture(params=["racing", "entries"])
def either(request):
    return request.getfixturevalue(request.param)


def cut_to(old, new):
    """The new JSON without the keys that have been added since the old."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: cut_to(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(cut_to, old, new))
    return new


def sha256(file):
    return hashlib.sha256(file.read_bytes()).hexdigest()


def published(ludi, stage):
    ludi("site", on=stage)
    return {f"{file.parent.name}/{file.name}": file for file in stage.folder.glob("site/records/*/*.json")}


def play_out(ludi, stage):
    """Plays to a winner and verifies every record. Returns those of these games, by round."""
    stage.finish()
    status, files = ludi("status", "--json", on=stage), published(ludi, stage)
    assert [place for place, file in files.items() if not ludi("verify", file, "--json")["ok"]] == []
    assert {place: sha256(files[place]) for place in stage.facts["records"]} == stage.facts["records"]
    records = [json.loads(file.read_bytes()) for file in files.values()]
    ours = {record["round"]: record for record in records if record["games"] == status["id"]}
    first = ours["final"]["races"][0]["results"][0]
    assert (first["place"], first["player"]) == (1, status["winner"])
    return ours


def tickets(record):
    return [attempt["ticket"] for attempt in record["attempts"]]


def setups(final):
    return {lane["player"]: lane["setup"] for lane in final["races"][0]["lanes"]}


def next_due(ludi, stage):
    return datetime.fromisoformat(ludi("status", "--json", on=stage)["next"]["due"])


def test_the_released_migration_is_frozen():
    assert sha256(FIRST_MIGRATION) == "e15cfced545c55d805d0524865ef08c58191ad8ed94dce8d26c01d81453a5b3d"


@pytest.mark.parametrize("rulebook", ["nova-roma", "societas", "circus-minimus"])
def test_a_record_without_a_version_verifies(ludi, rulebook):
    file = RELEASED / f"records/{rulebook}.json"
    record = json.loads(file.read_bytes())
    assert (record["rulebook"], "version" in record) == (rulebook, False)
    assert ludi("verify", file, "--hash", record["seed_hash"], "--json")["ok"]
    assert record["seed_hash"] in ludi("verify", file)


def test_no_row_is_lost(either):
    """Tables may be renamed or added, so each old one needs some table of its size."""
    with closing(sqlite3.connect(either.folder / "ludi.sqlite3")) as registry:
        tables = registry.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        sizes = [registry.execute(f'SELECT count(*) FROM "{table}"').fetchone()[0] for (table,) in tables]
    old = {table: size for table, size in either.facts["rows"].items() if size}
    unmatched = Counter(old.values()) - Counter(sizes)
    assert {table: size for table, size in old.items() if size in unmatched} == {}


def test_the_commands_give_the_figures_that_they_gave(ludi, either):
    for line in either.printed["log"]:
        del line["why"]  # a sentence, which may be reworded
    # These holds are kept, as another test shows, but the editors are no longer told of them.
    for kind in either.facts["questions"].keys() & {"attack", "cancelling"}:
        either.printed["overview"]["held"].remove(either.name_of(either.facts["questions"][kind]))
    for command, old in either.printed.items():
        assert cut_to(old, ludi(*command.split(), "--json", on=either)) == old, command


def test_queued_mail_goes_out_once_as_it_was_written_and_no_old_mail_is_answered_again(ludi, racing):
    racing.run()
    racing.run()
    queued = racing.facts["queued"]
    assert {LIST} < {mail["to"] for mail in queued}
    # A later ludi may have something to tell its editor about the upgrade.
    sent = [mail for mail in racing.sent if mail.to != EDITOR]
    assert sorted((mail.to, mail.id, mail.subject, mail.text) for mail in sent) == sorted(
        (mail["to"], mail["id"], mail["subject"], mail["text"]) for mail in queued
    )
    assert ludi("status", "--json", on=racing)["unsent"] == 0


def test_left_alone_the_games_try_the_pending_actions_and_no_held_order(ludi, racing):
    records, asked = play_out(ludi, racing), racing.facts["questions"]
    for round_name, ticket in racing.facts["tickets"].items():
        assert tickets(records[round_name]) == [ticket]
    final = setups(records["final"])
    assert final[racing.name_of(asked["entry"])] == {"tactics": 5}
    assert racing.name_of(asked["withdrawal"]) in final
    # A round keeps the version that it started with.
    assert "version" not in records["semi"]
    assert records["final"]["version"] >= 2


def test_a_yes_to_each_old_question_takes_effect(ludi, racing):
    changer, _, _, leaver = map(racing.confirm, ("entry", "attack", "cancelling", "withdrawal"))
    due = next_due(ludi, racing)
    racing.confirm("command")
    assert next_due(ludi, racing) == due + timedelta(days=2)
    assert ludi("overview", "--json", on=racing)["held"] == []
    final = play_out(ludi, racing)["final"]
    assert setups(final)[changer] == {"tactics": 2}
    assert leaver not in setups(final)
    (attempt,) = final["attempts"]
    colours = {chariot["player"]: chariot["factio"] for chariot in final["field"]}
    ordered = racing.facts["questions"]["attack"]["order"]
    assert f"{attempt['action']}: {colours[attempt['victim']]}" == ordered.lower()
    assert attempt["ticket"] != racing.facts["tickets"]["final"]


@pytest.mark.parametrize("from_alias", [False, True])
def test_a_players_old_key_proves_an_order(ludi, racing, from_alias):
    invitation = racing.facts["keys"]["player"]
    racing.answer(invitation, "Final tactics: 3", racing.facts["alias"] if from_alias else None)
    assert setups(play_out(ludi, racing)["final"])[racing.name_of(invitation)] == {"tactics": 3}


def test_an_editors_old_key_proves_a_command(ludi, racing):
    due = next_due(ludi, racing)
    racing.answer(racing.facts["keys"]["editor"], "postpone 3 days")
    assert next_due(ludi, racing) == due + timedelta(days=3)


def test_a_mail_that_was_set_aside_can_be_tried_again(ludi, racing):
    (mail,) = racing.printed["overview"]["set_aside"]
    # Uncovered, the writer's pending sabotage would keep their tactics out of the record.
    racing.confirm("cancelling")
    ludi("retry", mail["number"], on=racing)
    assert ludi("overview", "--json", on=racing)["set_aside"] == []
    assert setups(play_out(ludi, racing)["final"])[mail["from"]] == {"tactics": 4}


def test_open_games_admit_a_held_newcomer_and_go_on_to_a_winner(ludi, entries):
    entries.confirm("newcomer")
    changer = entries.confirm("entry")
    entries.answer(entries.facts["keys"]["unfinished"], "Factio: blue")
    listed = {each["name"]: each["email"] for each in ludi("players", "list", "--json", on=entries)}
    assert listed[name(20)] == address(20)
    drivers = {each["player"]: each["driver"] for each in play_out(ludi, entries)["final"]["field"]}
    assert drivers.keys() == {name(n) for n in (0, 1, 2, 20)}
    assert drivers[changer] == "Pontius"


def test_a_race_that_was_told_keeps_the_words_that_were_mailed(ludi, racing):
    ludi("site", on=racing)
    with closing(sqlite3.connect(racing.folder / "ludi.sqlite3")) as registry:
        mailed = " ".join(" ".join(text for (text,) in registry.execute("SELECT text FROM outgoing")).split())
    pages = [lxml.html.parse(page).getroot() for page in racing.folder.glob("site/games/*/*-[0-9]*.html")]
    paragraphs = [[each.text_content() for each in page.find_class("story")[0]] for page in pages]
    assert len(pages) > 9 and all(paragraphs)
    assert [each for story in paragraphs for each in story if each not in mailed] == []
