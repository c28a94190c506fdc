"""The real shell and service worker in Chromium. The worker is a stand-in, which asks the bridge in this process."""

import json
import threading
import zipfile
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from phone import bridge, browser, build
from phone.browser import app
from sheetreader.archive import importing
from tests.support.helpers import SAMPLES

WORKER = b"""
onmessage = async ({ data: { body, ...asked }, ports: [port] }) => {
  const response = await fetch("/python", { method: "POST", body, headers: { Asked: JSON.stringify(asked) } });
  port.postMessage({ ...JSON.parse(response.headers.get("Answered")), body: await response.blob() });
};
fetch("/python").then(() => postMessage({ ready: true }));
"""


@pytest.fixture
def rig(playwright, tmp_path, phone_texts):
    site, python = tmp_path / "some" / "prefix", bridge.Bridge(tmp_path / "archive")
    started, alone = threading.Event(), threading.Lock()

    class Host(browser.Files):
        def do_GET(self):
            if self.path == "/python":
                started.wait()
            super().do_GET()

        def do_POST(self):
            body, parts = self.rfile.read(int(self.headers["Content-Length"])), []
            with alone:
                head = python.answer(self.headers["Asked"], SimpleNamespace(to_bytes=lambda: body), parts.append)
                python.work()
            self.send_response(200)
            self.send_header("Answered", head)
            self.end_headers()
            self.wfile.writelines(parts)

    def publish(**more):
        build.write_site(site, build.shell() | {"worker.js": WORKER} | more, {})

    publish(edition=b"1", other=b"1")
    started.set()
    with ExitStack() as stack:
        address = stack.enter_context(browser.hosted(site, handler=Host))
        context = stack.enter_context(browser.chromium(playwright, tmp_path / "profile"))
        stack.callback(started.set)
        page, archive = context.new_page(), python.site.archive
        yield SimpleNamespace(page=page, address=address, site=site, publish=publish, started=started, archive=archive)


def opened(page, address):
    page.goto(address)
    expect(app(page).locator("input[capture]")).to_be_visible()
    return page


def test_a_photo_taken_before_the_start_leads_to_its_verdict(rig):
    rig.started.clear()
    rig.page.goto(rig.address)
    rig.page.locator("input[capture]").set_input_files(SAMPLES / "mistake.jpg")
    expect(rig.page.get_by_text("Mam zdjęcie")).to_be_visible()
    rig.started.set()
    expect(app(rig.page).locator(".slip")).to_contain_text("Dziadek zdobywa 2 punkty")
    assert len(rig.archive.sheets()) == 1


def test_a_backup_is_offered_as_a_file_and_ends_the_reminder(rig):
    for _ in range(bridge.ENOUGH_TO_LOSE):
        importing.type_in(rig.archive, {})
    page = opened(rig.page, rig.address)
    page.evaluate("Object.assign(navigator, { canShare: () => true, share: async ({ files }) => (shared = files) }), 0")
    app(page).get_by_role("link", name="Kartki bez kopii").tap()
    app(page).locator("a[download]").tap()
    with page.expect_download() as saved:
        page.get_by_role("link", name="Zapisz w telefonie").tap()
    assert zipfile.ZipFile(saved.value.path()).namelist() == ["journal.txt"]
    app(page).locator("a[download]").tap()
    page.get_by_role("button", name="Udostępnij").tap()
    assert page.evaluate("[shared[0].name, shared[0].type]") == [saved.value.suggested_filename, "application/zip"]
    app(page).locator("nav a").first.tap()
    expect(app(page).locator("input[capture]")).to_be_visible()
    expect(app(page).get_by_text("Kartki bez kopii")).to_have_count(0)


def test_the_newest_tab_has_the_archive_and_keeps_the_language(rig):
    first = opened(rig.page, rig.address)
    app(first).get_by_role("link", name="English").tap()
    expect(app(first).get_by_text("Take a photo", exact=True)).to_be_visible()
    (second := first.context.new_page()).goto(f"{rig.address}app/sheets")
    expect(app(second).get_by_text("Take a photo", exact=True)).to_be_visible()
    expect(first.get_by_role("alert")).to_contain_text("open in another window")
    first.get_by_role("button", name="Open it here").tap()
    expect(app(first).get_by_text("Take a photo", exact=True)).to_be_visible()
    expect(second.locator("iframe")).to_have_count(0)


def test_a_new_version_arrives_whole_or_not_at_all(rig):
    def versions_after_an_update():
        rig.page.evaluate("""async () => {
            const { installing: new_ } = await (await navigator.serviceWorker.ready).update();
            while (new_?.state === "installing") await new Promise((resolve) => (new_.onstatechange = resolve));
        }""")
        opened(rig.page, rig.address)
        return rig.page.evaluate("Promise.all(['edition', 'other'].map(async (name) => (await fetch(name)).text()))")

    opened(rig.page, rig.address)
    rig.publish(edition=b"2", other=b"2")
    (rig.site / "other").write_bytes(b"1")  # as a host's cache may serve it
    assert versions_after_an_update() == ["1", "1"]
    rig.publish(edition=b"3", other=b"3")
    assert versions_after_an_update() == ["3", "3"]


def test_a_failed_first_download_says_so_and_can_be_tried_again(rig):
    (rig.site / "other").unlink()
    rig.page.goto(rig.address)
    expect(rig.page.get_by_role("alert")).to_contain_text("Nie udało się pobrać")
    rig.publish(edition=b"1", other=b"1")
    rig.page.get_by_role("button").tap()
    expect(app(rig.page).locator("input[capture]")).to_be_visible()
    session = rig.page.context.new_cdp_session(rig.page)
    assert session.send("Page.getInstallabilityErrors") == {"installabilityErrors": []}
    assert json.loads(session.send("Page.getAppManifest")["data"])["lang"] == "pl"
