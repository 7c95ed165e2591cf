import os
import re
import shutil
import sys
from datetime import timedelta

import lxml.html
import pytest

from tests.stage import EDITOR, INVITATIONS, LIST, QUARTER, RESULTS, SECOND, SEMI, form, name, write_settings

MARKUP = "<img src=x onerror=alert(1)></script>\"'|}}[[x]]</nowiki>"


def pages(stage):
    return {
        each: each.read_text(encoding="utf-8")
        for each in (stage.folder / "site").rglob("*")
        if each.is_file()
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
        assert not re.search(r"@example|L-[A-Z2-7]{12}|https?:", text)
        if file.suffix == ".html":
            links = [link for _, _, link, _ in lxml.html.fromstring(text).iterlinks() if link != "data:,"]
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


@pytest.fixture
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        assert not os.environ.get("CI"), "CI needs Chromium"
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


def test_the_site_in_a_browser_on_a_phone_and_a_desktop(ludi, stage, browser):
    stage.enter(range(1, 16))
    stage.reply(0, form(0, driver=MARKUP, chariot="W" * 100))
    for n in range(1, 16):
        ludi("rename", name(n), "--name", f"{MARKUP} {n}", on=stage)
    stage.finish()
    assert not [mail for mail in stage.sent if "<img" in mail.html]
    site = stage.folder / "site"
    assert '</nowiki>"' not in (site / "games/maximi-2755/results.wiki.txt").read_text()
    own = next(race["number"] for race in stage.records[0]["races"] if name(0) in str(race))
    for width in (360, 1280):
        page, trouble = browser.new_page(viewport={"width": width, "height": 800}), []
        for event in ("console", "pageerror", "dialog", "requestfailed"):
            page.on(event, lambda what, trouble=trouble: trouble.append(what))
        for path in (
            "list.html",
            "champions.html",
            "rules.html",
            "index.html",
            f"games/maximi-2755/quarter-{own}.html",
        ):
            page.goto((site / path).as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= width, path
            assert page.locator("img").count() == 0
        assert MARKUP in page.inner_text("main")
        chariot = page.locator("[data-lane]").first
        at_the_gates = chariot.get_attribute("transform")
        page.click("button")
        page.wait_for_function("document.querySelector('input').value > 0.01")
        assert chariot.get_attribute("transform") != at_the_gates
        assert trouble == []
    page = browser.new_page(java_script_enabled=False)
    page.goto((site / "games/maximi-2755/final-1.html").as_uri())
    assert (page.is_visible("figure"), page.is_visible(".chart"), page.is_visible(".story")) == (
        False,
        True,
        True,
    )
