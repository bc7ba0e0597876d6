"""Headless Chromium, for the tests of the site."""

import json
import os
import shutil
from contextlib import contextmanager
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --disable-dev-shm-usage --hide-scrollbars""".split()
WIDE, PHONE = 1280, 390


class Browser:
    def __init__(self, driver):
        self.driver = driver

    def open(self, page, width=WIDE, scheme="light", scripts=True, height=900):
        command = self.driver.execute_cdp_cmd
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        command("Emulation.setDeviceMetricsOverride", screen)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        command("Emulation.setEmulatedMedia", {"features": features})
        command("Emulation.setScriptExecutionDisabled", {"value": not scripts})
        self.driver.get(page.as_uri())

    def one(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def click(self, text):
        self.driver.find_element(By.XPATH, f"(//a|//button|//summary)[.='{text}']").click()

    def choose(self, name, text):
        Select(self.one(f"select[name={name}]")).select_by_visible_text(text)

    def texts(self, selector):
        """The text of each element that matches and is not filtered out."""
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".filter(e => !e.closest('[hidden]')).map(e => e.textContent)",
            selector,
        )

    def value(self, expression):
        return self.driver.execute_script("return " + expression)

    def complaints(self):
        """Console messages, and requests for anything but a file, since the last call."""
        found = [entry["message"] for entry in self.driver.get_log("browser")]
        for entry in self.driver.get_log("performance"):
            event = json.loads(entry["message"])["message"]
            if event["method"] != "Network.requestWillBeSent":
                continue
            request = event["params"]
            address = request["request"]["url"]
            ours = request["documentURL"].startswith("file:")
            if ours and urlsplit(address).scheme not in ("file", "data"):
                found.append(address)
        return found


@contextmanager
def start_browser():
    program, driver_program = shutil.which("chromium"), shutil.which("chromedriver")
    assert program and driver_program, "chromium and chromedriver must be on the PATH"
    options = webdriver.ChromeOptions()
    options.binary_location = program
    # Chromium's sandbox refuses to start as root.
    for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    options.ignore_local_proxy_environment_variables()
    with webdriver.Chrome(service=Service(driver_program), options=options) as driver:
        yield Browser(driver)


class Page(HTMLParser):
    """The tags, attributes, ids and addresses of an HTML file."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.ids, self.addresses = set(), set(), set(), set()
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        for name, value in attributes:
            self.attributes.add(name)
            if name == "id":
                self.ids.add(value)
            if name in ("href", "src") and not value.startswith("data:"):
                self.addresses.add(value)


def dead_links(site):
    """Every address in the site's pages that leads outside it, or to nothing."""
    pages = {path.resolve(): Page(path) for path in site.rglob("*.html")}
    assert pages
    dead = []
    for path, page in pages.items():
        for address in page.addresses:
            parts = urlsplit(address)
            target = (path.parent / unquote(parts.path)).resolve() if parts.path else path
            found = not parts.scheme and target.is_file() and target.is_relative_to(site.resolve())
            if not found or (parts.fragment and parts.fragment not in pages[target].ids):
                dead.append((str(path), address))
    return dead
