"""The product's page as the app calls it, with the native libraries."""

import io
import re

import pytest
from PIL import Image
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from phone import bridge, build
from sheetreader.archive import importing
from sheetreader.system.host import host
from sheetreader.texts import LANGUAGES, catalogue
from tests.support.helpers import SAMPLES

ROOT = "/any/prefix/app"
SITE = f"https://example.org{ROOT}"


@pytest.fixture
def app(tmp_path, monkeypatch, phone_texts):
    monkeypatch.setattr(host, "lacking", bridge.LACKING)
    return bridge.Bridge(tmp_path / "archive")


def ask(app, path, method="GET", body=b"", **headers):
    answer = app.respond(method, ROOT, SITE + path, {"Cookie": "lang=en", **headers}, body)
    answer.text = answer.get_data().decode(errors="replace")
    return answer


def posted(app, path, field, content):
    boundary, body = encode_multipart({field: FileStorage(io.BytesIO(content), "a.jpg")})
    sent = ask(app, path, "POST", body, **{"Content-Type": f"multipart/form-data; boundary={boundary}"})
    return sent.location.removeprefix(ROOT)


def test_a_photo_is_read_between_requests_and_every_link_stays_under_the_prefix(app):
    progress = posted(app, "/uploads", "photo", (SAMPLES / "mistake.jpg").read_bytes())
    assert "data-poll" in ask(app, progress).text
    assert [app.work(), app.work()] == ["more", "idle"]
    left, seen = [progress, "/", posted(app, "/backup/parts", "backup", ask(app, "/backup.zip").data)], set()
    while left:
        path = left.pop().replace("&amp;", "&")
        if (kind := re.sub(r"\d+|\?.*", "", path)) in seen:
            continue
        seen.add(kind)
        with ask(app, path) as answer:
            assert answer.status_code < 400, path
            assert "frame-ancestors 'self'" in answer.headers["Content-Security-Policy"]
            text = answer.text if answer.mimetype == "text/html" and "/export." not in path else ""
        assert not re.search(r"/connect\b(?!-)|/quit", text), path
        links = re.findall(r'(?:href|src)="([^"#]+)', text) + ([answer.location] if answer.location else [])
        assert [link for link in links + re.findall(r'action="([^"]+)', text) if not link.startswith(ROOT)] == []
        left += [link.removeprefix(ROOT) for link in links if "/../" not in link]
    assert {"/backup.zip", "/export.pdf", "/help", "/sheets//overlay.jpg"} <= seen


@pytest.mark.parametrize(("path", "method"), [("/connect", "GET"), ("/connect", "POST"), ("/quit", "POST")])
def test_pairing_and_quitting_are_absent(app, path, method):
    assert ask(app, path, method).status_code == 404


def test_a_change_of_language_returns_to_the_page(app):
    assert ask(app, "/language/pl", Referer=f"{SITE}/backup?a=1").location == f"{ROOT}/backup?a=1"
    assert ask(app, "/language/pl").location == f"{ROOT}/"


@pytest.mark.parametrize("kind", ["PDF", "WEBP"])
def test_a_format_without_a_decoder_is_named(app, kind):
    Image.new("RGB", (99, 99)).save(file := io.BytesIO(), kind)
    progress = posted(app, "/uploads", "photo", file.getvalue())
    app.work()
    assert f"cannot open {kind} files" in ask(app, progress).text


def test_the_reminder_comes_with_enough_to_lose_and_goes_with_a_kept_backup(app):
    for _ in range(bridge.ENOUGH_TO_LOSE):
        assert "in no backup" not in ask(app, "/").text
        importing.type_in(app.site.archive, {})
    ask(app, "/backup.zip").close()
    assert f"in no backup: {bridge.ENOUGH_TO_LOSE}" in ask(app, "/").text
    ask(app, "/backup/kept", "POST")
    assert "in no backup" not in ask(app, "/").text


def test_reworded_texts_are_the_product_s_and_in_both_languages():
    (keys,) = {frozenset(build.own_texts(lang)) for lang in LANGUAGES}
    assert {key for key in keys if not key.startswith("phone.")} <= catalogue("en").keys()
