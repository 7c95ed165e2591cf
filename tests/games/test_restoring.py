"""A registry that is behind, against real servers and with the registry's own secret."""

import shutil
from datetime import timedelta
from pathlib import Path

import pytest

from bot.games.context import Surroundings
from bot.notices import attacks, editors, mails, troubles
from bot.registry.backups import KEPT
from bot.transport.marks import FOLDER
from tests.real_stage import RealStage
from tests.stage import (
    COLOURS,
    DEADLINE,
    EDITOR,
    INVITATIONS,
    LIST,
    QUARTER,
    RESULTS,
    SECOND,
    SEMI,
    address,
    form,
    name,
    rounds_from,
)

HOUR, DAY = timedelta(hours=1), timedelta(days=1)


class Restorable(RealStage):
    derive = staticmethod(Surroundings().derive)

    def restore(self, copy, *, losing_backups=True):
        self.context.engine.dispose()
        for file in self.folder.glob("ludi.sqlite3*"):
            file.unlink()
        shutil.copy(copy, self.folder / "ludi.sqlite3")
        if losing_backups:
            shutil.rmtree(self.folder / "ludi-backups")
        self.restart()

    def plot(self):
        for n in range(8):
            self.mail(n, f"Sabotage: {COLOURS[(n + 1) % 4]}", self.to(n)[0])
        return self.run()


@pytest.fixture
def stage(ludi, new_stage, dovecot_if_any, tmp_path):
    """Eight have entered, and there is a copy of the registry from that moment."""
    stage = new_stage(
        Restorable, dovecot=dovecot_if_any, players=8, games={"rounds": rounds_from(QUARTER, SEMI)}
    )
    stage.run(INVITATIONS)
    stage.enter(range(8))
    stage.copy = tmp_path / "copy"
    ludi("backup", stage.copy, on=stage)
    stage.now += HOUR
    return stage


def site(stage):
    return {file: file.read_bytes() for file in (stage.folder / "site").rglob("*.*")}


def test_mail_that_is_read_again_has_exactly_the_same_effect(stage):
    stage.mail(0, "I withdraw")
    first = stage.plot()
    stage.restore(stage.copy)
    assert [(mail.id, mail.subject, mail.text) for mail in stage.run()] == [
        (m.id, m.subject, m.text) for m in first
    ]
    assert attacks.AttackTaken in first[-1]


@pytest.mark.parametrize("losing_backups", [True, False])
def test_a_registry_that_is_behind_writes_to_the_editors_alone(ludi, stage, losing_backups):
    stage.plot()
    stage.run_to(QUARTER + RESULTS)
    published = site(stage)
    stage.restore(stage.copy, losing_backups=losing_backups)
    assert "is behind" in ludi("site", on=stage, status=1)
    stage.mail(0, "status")
    (alarm,) = stage.run() + stage.run(SEMI + RESULTS)
    assert (alarm.to, stage.ok, site(stage)) == (EDITOR, False, published)
    assert "the results of the semi-finals" in alarm
    assert alarm.said(troubles.Behind).backup_is_enough is not losing_backups
    assert "is behind" in ludi("postpone", 1, on=stage, status=1)


def test_the_newest_backup_is_never_behind_and_repeats_nothing(ludi, stage):
    stage.plot()
    stage.run_to(QUARTER + RESULTS)
    ludi("postpone", 1, on=stage)
    stage.run()
    stage.restore(stage.copy, losing_backups=False)
    stage.restore(Path(stage.run()[0].said(troubles.Behind).backup), losing_backups=False)
    assert (stage.run(), stage.ok, len(stage.records)) == ([], True, 1)


def test_resume_reproduces_what_was_published_and_tells_the_list_once(ludi, stage):
    stage.reply(0, "Driver: Pontius")
    stage.plot()
    ludi("postpone", 1, on=stage)
    ludi("rename", name(1), "--chariot", "Nova", on=stage)
    ludi("foreword", "Ave", on=stage)
    stage.run_to(QUARTER + DAY + RESULTS)
    records, status = stage.records, stage.status["next"]
    stage.restore(stage.copy)
    stage.now += HOUR
    ludi("resume", on=stage)
    (told,) = stage.run()
    assert (told.to, mails.Resumed in told) == (LIST, True)
    assert (stage.records, stage.status["next"]) == (records, status)
    stage.finish()
    assert len([mail for mail in stage.to(LIST) if mails.Results in mail]) == len(stage.records)


def test_a_round_that_cannot_be_reproduced_is_never_published_again(ludi, stage):
    stage.plot()
    stage.run_to(QUARTER + RESULTS)
    stage.imap.select_folder("INBOX")
    stage.imap.delete_messages([9])
    stage.imap.expunge()
    stage.restore(stage.copy)
    assert "ludi call-off" in ludi("resume", on=stage, status=1)
    assert [troubles.NotReproduced in mail for mail in stage.run(SEMI + RESULTS)] == [True]
    ludi("call-off", "--yes", on=stage)
    assert [mails.CalledOff in mail for mail in stage.run() if mail.to == LIST] == [True]
    assert ludi("overview", "--json", on=stage)["trouble"] == []


def test_an_entry_that_an_editor_typed_can_be_typed_again_to_let_the_replay_through(ludi, stage):
    ludi("enter", name(0), "Tactics: 1", on=stage)
    stage.run_to(QUARTER + RESULTS)
    records = stage.records
    stage.restore(stage.copy)
    assert f"entry for {name(0)}" in " ".join(ludi("resume", on=stage, status=1).split())
    ludi("enter", name(0), "Tactics: 1", on=stage)
    ludi("resume", on=stage)
    assert stage.records == records


@pytest.mark.parametrize("act", ["add", "import", "address"])
def test_the_replay_waits_for_a_lost_act_that_decides_whose_mail_is(ludi, stage, tmp_path, act):
    (sheet := tmp_path / "more.csv").write_text(f"name,email,points\n{name(8)},{address(8)},1\n")
    words = {"add": (name(8), address(8)), "import": (sheet,), "address": (name(7), address(8))}[act]
    stage.write(6, "I withdraw", stage.to(6)[0])
    ludi("players", act, *words, on=stage)
    stage.run()
    stage.reply(8, form(7 if act == "address" else 8, driver="Novus"))
    stage.run_to(QUARTER + RESULTS)
    records, sent = stage.records, len(stage.to(8))
    assert "Novus" in str(records)
    stage.restore(stage.copy)
    assert "Give that command again" in " ".join(ludi("resume", on=stage, status=1).split())
    ludi("players", act, *words, on=stage)
    ludi("resume", on=stage)
    assert not [mail for mail in stage.run() if editors.ActsLost in mail]
    assert (stage.records, stage.ok, len(stage.to(8))) == (records, True, sent)


def test_the_replay_goes_on_without_an_act_that_the_editor_cannot_repeat(ludi, stage):
    stage.run_to(QUARTER)
    ludi("players", "add", name(8), address(8), on=stage)
    stage.run_to(QUARTER + RESULTS)
    stage.restore(stage.copy)
    ludi("resume", on=stage, status=1)
    ludi("resume", on=stage)
    assert (editors.ActsLost in stage.run()[0], len(stage.records)) == (True, 1)


def test_a_replay_that_is_stuck_keeps_and_names_the_backup_that_is_whole(ludi, stage, caplog):
    for n, tactics in enumerate((1, 2)):
        ludi("enter", name(n), f"Tactics: {tactics}", on=stage)
    stage.run_to(QUARTER + RESULTS)
    stage.restore(stage.copy, losing_backups=False)
    whole = max((stage.folder / "ludi-backups").iterdir())
    ludi("resume", on=stage, status=1)
    ludi("enter", name(0), "Tactics: 1", on=stage)
    for n in range(KEPT):
        ludi("foreword", n, on=stage)
    stop = stage.run()[0].said(troubles.NotReproduced)
    assert (stop.backup, [each.act.name for each in stop.lost]) == (str(whole), [name(1)])
    assert ludi("status", "--json", on=stage)["stopped"] and "has stopped" in caplog.text
    stage.restore(whole, losing_backups=False)
    assert (stage.run(), stage.ok, len(stage.records)) == ([], True, 1)


def test_a_new_registry_does_not_proclaim_the_same_games_again(stage):
    stage.context.engine.dispose()
    for file in stage.folder.glob("ludi.sqlite3*"):
        file.unlink()
    stage.restart()
    assert [troubles.Behind in mail for mail in stage.run()] == [True]


def test_the_guides_handover_stops_the_old_machine(ludi, stage, tmp_path):
    guide = (Path(__file__).parents[2] / "docs/editors.md").read_text(encoding="utf-8")
    assert "ludi backup handover/ludi.sqlite3" in guide
    old, new = stage.file, tmp_path / "handover/ludi.toml"
    new.parent.mkdir()
    ludi("backup", new.with_name("ludi.sqlite3"), on=stage)
    new.write_text(old.read_text().replace(EDITOR, "next@example.org"))
    stage.mail(0, "Driver: Pontius", stage.to(0)[0])
    sent = len(stage.sent)
    for stage.file, status in ((new, 0), (old, 1)):
        ludi("run", "--once", on=stage, status=status)
    assert [mail.to for mail in stage.sent[sent:]] == [address(0), EDITOR]
    stage.file = new
    stage.restart()
    stage.finish()
    assert stage.records[0]["field"][0]["driver"] == "Pontius"


def test_a_mark_holds_no_secret_and_a_mail_that_looks_like_one_does_nothing(stage):
    stage.plot()
    stage.run_to(QUARTER)
    stage.imap.select_folder(FOLDER)
    raws = [each[b"BODY[]"] for each in stage.imap.fetch(stage.imap.search("ALL"), ["BODY[]"]).values()]
    everything = b"".join(raws).replace(b"=\r\n", b"")
    assert not [word for word in (b"player", b"abotage", b"L-", b"actics") if word in everything]
    forged = raws[0].replace(b"=\r\n", b"").replace(b"step invitations", b"step results")
    assert b"step results" in forged
    for folder, raw in (
        ("INBOX", forged),
        (FOLDER, forged),
        (FOLDER, b"Received: by x\r\n" + forged),
        (FOLDER, b"\r\n["),
    ):
        stage.imap.append(folder, raw)
    stage.finish()
    assert len(stage.records) == 2


def test_a_mark_that_cannot_be_written_is_trouble_but_stops_nothing(ludi, new_stage):
    entered = new_stage()
    entered.run(INVITATIONS)
    entered.enter(range(16))
    entered.mailbox.marks.full = True
    entered.run_to(QUARTER + RESULTS)
    assert (len(entered.records), len(ludi("overview", "--json", on=entered)["trouble"])) == (1, 1)
    entered.mailbox.marks.full = False
    entered.run()
    assert ludi("overview", "--json", on=entered)["trouble"] == []


def test_forgetting_reaches_the_bots_own_backups(ludi, stage):
    stage.run_to(DEADLINE + SECOND)
    ludi("players", "forget", name(0), on=stage)
    (backup,) = (stage.folder / "ludi-backups").iterdir()
    assert [address(n).encode() in backup.read_bytes() for n in (0, 1)] == [False, True]
    assert backup.stat().st_mode & 0o777 == 0o600
