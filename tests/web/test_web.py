import io
import re
import subprocess

from sheetreader.web.site import MOST_UPLOAD
from tests.support.client import client_of, outcome, send
from tests.support.helpers import COMMAND, ROOT, SAMPLES, put, reading


def test_every_link_leads_somewhere_and_names_stay_text(archive):
    client = client_of(archive)
    assert "Row 3: pkt says 1:0" in outcome(client, send(client, SAMPLES / "mistake.jpg", "../../<i>.jpg")).text
    assert not list(archive.folder.parent.parent.glob("*.jpg"))
    client.post("/sheets/1/edit/name.1", data={"text": '"><script>x'})
    waiting, seen = ["/"], set()
    while waiting:
        response = client.get(waiting.pop(), follow_redirects=True)
        assert response.status_code == 200, response.request.url
        if response.mimetype == "text/html":
            assert "<script>x" not in response.text
            for link in re.findall(r'(?:href|src)="(?!data:)([^"]+)', response.text):
                assert link.startswith("/")
                if (kind := re.sub(r"\d+", "", link)) not in seen:
                    seen.add(kind)
                    waiting.append(link.replace("&amp;", "&"))
    assert len(seen) > 40


def test_other_hosts_and_origins_are_refused(archive):
    put(archive, reading(["70||1|40||"]))
    client = client_of(archive)
    assert client.get("/", headers={"Host": "elsewhere.example"}).status_code == 403
    assert client.post("/sheets/1/remove", headers={"Origin": "http://elsewhere.example"}).status_code == 403
    assert len(archive.sheets()) == 1
    assert client.post("/sheets/1/remove", headers={"Origin": "http://localhost"}).status_code == 303


def test_an_upload_past_the_limit_is_refused_unread(archive):
    body = io.BytesIO(b"x" * 100)
    response = client_of(archive).post(
        "/uploads",
        input_stream=body,
        content_type="multipart/form-data; boundary=a",
        environ_overrides={"CONTENT_LENGTH": str(MOST_UPLOAD + 1)},
    )
    assert (response.status_code, body.tell()) == (413, 0)


def test_a_bad_correction_is_explained_and_keeps_what_was_typed(archive):
    put(archive, reading(["70||1|40||"]))
    response = client_of(archive).post(
        "/sheets/1/edit/1.pkt.1", data={"text": "dwa"}, headers={"Accept-Language": "pl"}
    )
    assert (response.status_code, archive.get(1).said) == (400, {})
    assert 'value="dwa"' in response.text and 'lang="pl"' in response.text


def test_two_phones_and_the_command_line_store_one_sheet(archive):
    one = client_of(archive)
    other = one.application.test_client()
    with subprocess.Popen(
        [*COMMAND, "import", SAMPLES / "totals.jpg"], cwd=ROOT, stdout=subprocess.DEVNULL
    ) as importing:
        places = [
            (client, send(client, SAMPLES / name)) for name in ("totals.jpg", "tricks.jpg") for client in (one, other)
        ]
        assert all(outcome(*place).request.path.startswith("/sheets/") for place in places)
    assert (importing.returncode, len(archive.sheets())) == (0, 2)
