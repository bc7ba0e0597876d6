"""The HTML site, opened from disk in headless Chromium."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree

import jsonschema
import pytest
from browser import PHONE, Page, dead_links, start_browser
from conftest import ROOT, Outvote, piped

MARKUP = "\"'><b onclick=x>]]></script></title><object>&amp;{{id}}"
HOSTILE_INPUT = MARKUP.encode() + b"\x1b[2J\x00\xff\xe2\x80\xae"


def real_site(tmp_path_factory, name):
    outvote = Outvote(tmp_path_factory.mktemp(name))
    panel = ROOT / "fixtures" / name / "outvote.toml"
    outvote("run", "--panel", panel, "--cases", 300, "--seed", 1, "--jobs", 1, status=1)
    return outvote.folder / "outvote-out"


def hostile_site(tmp_path_factory):
    """A planted panel with markup in its names, its inputs and its answers."""
    outvote = Outvote(tmp_path_factory.mktemp("hostile"))
    panel = {
        "c++": piped("wrong=<b"),
        "../up": piped("crash=]]>!", team="ranking"),
        "q" + MARKUP: piped("refuse=<?", team="../" + MARKUP),
        "d": piped("refuse=<?"),
        "e": piped(),
    }
    # The second run meets one finding that the first did not.
    for seeds in [(HOSTILE_INPUT, "<?", "fine"), (HOSTILE_INPUT, "<?", "fine", "]]>!")]:
        outvote.panel(panel, seeds, inputs={"mutate": False})
        outvote("run", "--jobs", 1, status=1)
    return outvote.folder / "outvote-out"


@pytest.fixture(scope="module")
def browser():
    with start_browser() as browser:
        yield browser


@pytest.fixture(autouse=True)
def no_console_errors_and_no_network(browser):
    yield
    assert browser.complaints() == []


@pytest.fixture(scope="module", params=["hostile", "json", "pvm"])
def site(request, tmp_path_factory):
    if request.param == "hostile":
        return hostile_site(tmp_path_factory)
    if request.param == "pvm" and not os.environ.get("OUTVOTE_TEST_PANELS"):
        pytest.skip("an optional panel; run ./dev test --panels")
    if not (ROOT / "fixtures" / request.param / "build").exists():
        pytest.skip(f"the panel is not built; run ./dev panel {request.param}")
    return real_site(tmp_path_factory, request.param)


@pytest.fixture(scope="module")
def report(site):
    return json.loads((site / "report.json").read_text())


@pytest.fixture(scope="module")
def charge(report):
    """The firmest finding with nobody set aside, and the standing of its implementation."""
    finding = next(f for f in report["findings"] if f["topic"] == "outlier" and not f["set_aside"])
    return finding, next(s for s in report["ranking"] if s["name"] == finding["implementation"])


def team_page(site, standing):
    return site / Path(standing["report"]).with_suffix(".html")


def test_every_link_leads_to_a_file_of_the_site(site):
    assert dead_links(site) == []


def test_foreign_text_never_becomes_markup(site, report, browser):
    for path in site.rglob("*.html"):
        page = Page(path)
        assert not page.tags & {"b", "object"} and "onclick" not in page.attributes, path
        assert not set(path.read_text()) & set("\x00\x1b\u202e"), path
    names = [standing["name"] for standing in report["ranking"]]
    browser.open(site / "index.html")
    assert browser.texts(".ranking tbody th a") == names
    assert browser.value("[...document.images].map(i => i.naturalWidth > 0)") == [True] * len(names)
    suites = ElementTree.parse(site / "junit.xml").getroot()
    assert {suite.get("name") for suite in suites} == {*names, "nobody blamed"}


def test_the_report_fits_its_schema(site, report):
    jsonschema.validate(report, json.loads((site / "report.schema.json").read_text()))


def test_the_ranking_sorts_by_number_and_by_name(site, report, browser):
    browser.open(site / "index.html")
    charged = sorted(standing["charged"] for standing in report["ranking"])
    assert charged[0] < charged[-1]
    for expected in (charged[::-1], charged):
        browser.click("Cases charged")
        shown = browser.texts(".ranking tbody td:nth-child(6)")
        assert [text.lstrip("~") for text in shown] == [f"{n:,}" for n in expected]
    browser.click("Implementation")
    ascending = browser.texts(".ranking tbody th a")
    browser.click("Implementation")
    assert browser.texts(".ranking tbody th a") == ascending[::-1]
    browser.driver.refresh()
    assert browser.texts(".ranking tbody th a") == ascending[::-1]


def test_the_address_keeps_the_order_of_rows_that_tie(site, browser):
    browser.open(site / "index.html")
    for heading in ("Implementation", "Implementation", "Timeouts"):
        browser.click(heading)
    order = browser.texts(".ranking tbody th a")
    browser.driver.refresh()
    assert browser.texts(".ranking tbody th a") == order
    browser.open(site / "index.html")
    browser.click("Timeouts")
    assert browser.texts(".ranking tbody th a") != order


def test_a_figure_of_the_ranking_leads_to_just_the_findings_behind_it(site, report, browser):
    standing = report["ranking"][-1]
    own = [f for f in report["findings"] if f["implementation"] == standing["name"]]
    own = [f for f in own if f["topic"] != "unconfirmed"]
    browser.open(site / "index.html")
    browser.one(".ranking tbody tr:last-child td:nth-child(5) a").click()
    assert browser.texts(".list .id") == [f["id"] for f in own]
    assert len(own) == standing["open"]
    browser.click("Show all")
    assert len(browser.texts(".list .id")) == min(200, len(report["findings"]))


def test_a_filter_value_that_does_not_occur_shows_nothing(site, browser):
    for query in ("implementation=nobody", "verdict=odd", "figure=open:nobody"):
        browser.driver.get(f"{(site / 'findings.html').as_uri()}?{query}")
        assert browser.texts(".list .id") == []


def test_the_matrix_has_a_cell_for_every_pair(site, report, browser):
    browser.open(site / "index.html")
    size = len(report["ranking"])
    assert len(browser.texts(".matrix td[title]")) == size * (size - 1)


def test_findings_are_filtered_by_implementation_verdict_and_text(site, report, charge, browser):
    def ids(wanted):
        return [finding["id"] for finding in report["findings"] if wanted(finding)][:200]

    finding, standing = charge
    name = standing["name"]
    browser.open(site / "findings.html")
    browser.choose("implementation", name)
    assert browser.texts(".list .id") == ids(
        lambda f: name == f["implementation"]
        or (not f["implementation"] and name in sum(f["camps"], []))
    )
    browser.choose("implementation", "All")
    assert browser.texts(".list .id") == ids(lambda f: True)
    if questions := ids(lambda f: f["topic"] == "question"):
        browser.choose("verdict", "question")
        browser.driver.refresh()
        assert browser.texts(".list .id") == questions
        browser.choose("verdict", "All")
    browser.one("input[name=text]").send_keys(f"{finding['id'][5:]} {finding['id'][:5]}")
    assert browser.texts(".list .id") == [finding["id"]]
    browser.one(".list tr:not([hidden]) a").click()
    assert browser.texts(".eyebrow .id") == [finding["id"]]


def test_findings_are_filtered_by_state(site, report, browser):
    if not report["previous"]:
        pytest.skip("a first run marks no finding as new")
    browser.open(site / "findings.html")
    for state, novelty in [("new", "new"), ("seen before", "known")]:
        expected = [f["id"] for f in report["findings"] if f["novelty"] == novelty]
        browser.choose("state", state)
        assert expected and browser.texts(".list .id") == expected


def test_a_team_page_works_when_mailed_alone(site, report, charge, browser, tmp_path):
    finding, standing = charge
    browser.open(Path(shutil.copy(team_page(site, standing), tmp_path)))
    assert Page(team_page(site, standing)).addresses == set()
    assert browser.value("getComputedStyle(document.querySelector('.card')).borderRadius") != "0px"
    team = {s["name"] for s in report["ranking"] if s["team"] == standing["team"]}
    own = {f["id"] for f in report["findings"] if f["implementation"] in team}
    assert set(browser.texts(".card:not([data-verdict=dispute]) summary .id")) == own

    card = f"[id='{finding['id']}']"
    address = browser.one(f"{card} a[download$='.input']").get_attribute("href")
    assert unquote_to_bytes(address.partition(",")[2]).hex() == finding["input_hex"]
    address = browser.one(f"{card} a[download='reproduce.py']").get_attribute("href")
    (tmp_path / "reproduce.py").write_bytes(unquote_to_bytes(address.partition(",")[2]))
    assert any("PANEL_FOLDER" in text for text in browser.texts("main > .quiet"))
    done = subprocess.run([sys.executable, "reproduce.py"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 1 and b"WRONG" in done.stdout


def test_a_search_finds_a_finding_by_the_id_of_its_variant(site, report, browser):
    finding = next((f for f in report["findings"] if f["variants"]), None)
    if finding is None:
        pytest.skip("no finding of this run has a variant")
    browser.open(site / "findings.html")
    browser.one("input[name=text]").send_keys(finding["variants"][-1]["id"])
    assert finding["id"] in browser.texts(".list .id")
    assert len(browser.texts(".list .id")) < len(report["findings"])


def test_a_command_can_be_copied(site, report, browser):
    browser.open(site / "index.html")
    browser.value("navigator.clipboard.writeText = async (text) => { window.copied = text }")
    browser.click("Copy")
    assert browser.value("window.copied") == report["command"]


def test_pages_fit_a_phone_follow_dark_mode_and_need_no_script(site, report, charge, browser):
    finding, standing = charge
    pages = [site / f"{name}.html" for name in ("index", "findings", "spec-questions", "history")]
    for page in [*pages, team_page(site, standing), site / finding["folder"] / "index.html"]:
        browser.open(page, width=PHONE, scheme="dark", scripts=False)
        assert browser.value("document.documentElement.scrollWidth") <= PHONE, page
        red = browser.value("getComputedStyle(document.body).backgroundColor")[4:].split(",")[0]
        assert int(red) < 50
        assert browser.texts("button, select") == []
    assert browser.one(".input").is_displayed()
