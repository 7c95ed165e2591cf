import gzip
import re
import subprocess
import sys
from datetime import timedelta

import lxml.html

from tests.stage import (
    BOT,
    EDITOR,
    INVITATIONS,
    LIST,
    QUARTER,
    RESULTS,
    SECOND,
    SEMI,
    name,
    write_settings,
)

MARKUP = "<img src=x onerror=alert(1)></script>\"'|}}[[x]]</nowiki>"


def pages(stage):
    return {
        each: each.read_text(encoding="utf-8")
        for each in (stage.folder / "site").rglob("*")
        if each.is_file() and each.suffix != ".pyz"
    }


def test_the_bot_writes_the_site_after_each_public_step_and_nothing_before_its_slot(ludi, entered):
    entered.reply(0, "Sabotage: red")
    entered.run_to(QUARTER + RESULTS - SECOND)
    before = pages(entered)
    assert "Diocles" in before[entered.folder / "site/index.html"]
    ludi("site", on=entered)
    assert pages(entered) == before
    entered.run_to(QUARTER + RESULTS)
    (record,) = entered.records
    for secret in (record["seed"], record["attempts"][0]["ticket"]):
        assert secret not in str(before)
        assert secret in str(pages(entered))


def test_final_tactics_stay_out_until_the_final_has_run(entered):
    entered.run_to(SEMI + RESULTS)
    assert {
        lane["setup"]["tactics"]
        for record in entered.records
        for race in record["races"]
        for lane in race["lanes"]
    } == {3}
    assert "final_tactics" not in "".join(pages(entered).values())


def test_every_link_leads_to_a_file_of_the_site_and_no_page_holds_an_address(entered):
    entered.finish()
    for file, text in pages(entered).items():
        assert not re.search(r"@example|L-[A-Z2-7]{12}|https?:", text.replace(BOT, ""))
        if file.suffix == ".html":
            links = [
                link
                for _, _, link, _ in lxml.html.fromstring(text).iterlinks()
                if not link.startswith(("data:", "mailto:"))
            ]
            assert all((file.parent / link).is_file() for link in links)


def test_a_race_reads_the_same_on_the_site_as_in_its_mail(entered):
    entered.finish()
    page = lxml.html.fromstring(pages(entered)[entered.folder / "site/games/maximi-2755/semi-2.html"])
    (story,) = page.find_class("story")
    assert " ".join(" ".join(each.text_content() for each in story).split()) in entered.to(LIST)[4]


def test_a_failed_upload_stops_nothing_is_told_once_and_is_tried_again(new_stage):
    script = "import os; exit(0 if os.path.exists('../up') and os.path.exists('index.html') "
    script += "and not os.mkdir('../done') else 3)"
    stage = new_stage(storage={"upload_command": [sys.executable, "-c", script]})
    for minutes in (0, 1, 16, 17):
        stage.run(INVITATIONS + timedelta(minutes=minutes))
    _, told = stage.to(EDITOR)
    assert stage.ok
    assert "ended with status 3" in told
    (stage.folder / "up").touch()
    stage.run(INVITATIONS + timedelta(minutes=32))
    assert (stage.folder / "done").exists()


def test_the_site_may_not_hold_the_registry(ludi, tmp_path):
    write_settings(tmp_path, storage={"site": "."})
    assert "would publish the registry" in ludi("site", status=2)


def test_the_program_on_the_site_checks_a_record_without_ludi(entered):
    entered.run_to(QUARTER + RESULTS)
    site = entered.folder / "site"
    record = site / "records/maximi-2755/quarter.json"

    def run(record=record):
        return subprocess.run(
            [sys.executable, "-IS", site / "verify.pyz", record], capture_output=True, text=True
        )

    printed = run().stdout
    assert entered.records[0]["seed_hash"] in printed and f"{name(entered.still_in()[0])} (" in printed
    packed = gzip.compress(record.read_bytes())
    for number, piece in enumerate((packed[:100], packed[100:]), 1):
        record.with_name(f"quarter.json.gz.{number}of2").write_bytes(piece)
    assert run(record.with_name("quarter.json.gz.2of2")).stdout == printed
    assert "cannot be checked" in run(record.with_name("typo.json")).stderr
    record.write_text(record.read_text().replace('"place":1', '"place":2', 1))
    assert "does NOT verify" in run().stderr


def test_a_corrected_name_is_corrected_everywhere_but_in_the_records(ludi, entered):
    entered.reply(0, "Sabotage: red")
    ludi("points", name(0), 1, "--reason", "Valour.", on=entered)
    entered.finish()
    ludi("rename", name(0), "--name", "Cæso Núñez", on=entered)
    entered.run()
    assert {file.suffix for file, text in pages(entered).items() if name(0) in text} == {".json"}
    wiki = (entered.folder / "site/games/maximi-2755/results.wiki.txt").read_bytes()
    assert wiki.startswith(b"\xef\xbb\xbf") and "Cæso Núñez".encode() in wiki and b"The standings" in wiki


def test_every_roll_holds_the_attempts_on_a_starter_and_by_one(entered):
    for n in range(16):
        entered.reply(n, f"Sabotage: {'blue' if n % 4 == 1 else 'red'}")
    entered.run_to(QUARTER + RESULTS)
    for n in entered.still_in():
        entered.reply(n, f"Assassination: {'blue' if n % 4 == 1 else 'red'}")
    entered.finish()
    for record in entered.records:
        for race in record["races"]:
            page = pages(entered)[
                entered.folder / f"site/games/maximi-2755/{record['round']}-{race['number']}.html"
            ]
            own = {lane["player"] for lane in race["lanes"]}
            assert [each["ticket"] in page for each in record["attempts"]] == [
                bool(own & {each["victim"], each["culprit"]}) for each in record["attempts"]
            ]
