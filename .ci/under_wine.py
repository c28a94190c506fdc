"""The installer's life under Wine, step by step. .ci/windows prepares the prefix and runs this."""

import http.client
import io
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar

import pillow_heif
import pypdfium2
from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
DRIVE = Path(os.environ["WINEPREFIX"], "drive_c")
INSTALLED = DRIVE / "Programy Józefa" / "Kartki żółte"
WINDOWS_FOLDER, LINUX_FOLDER = DRIVE / "Zdjęcia i łamigłówki", Path(sys.argv[1], "linux")
OPENED = DRIVE / "opened.txt"  # by the stand-in for a browser
PHOTOS = "Zima u Stasia"
EXPORTS = ("csv", "xlsx", "json", "html", "pdf", "npz")
PATIENCE = 180  # seconds
INEXACT = {"confidence": 0.02, "quad": 2.0}  # two builds of one library round differently
INHERITED = ("PYTHON", "SHEETREADER_", "OPENBLAS_", "OMP_", "BROWSER", "LANGUAGE")
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(INHERITED)}
ENVIRONMENT["SHEETREADER_TESSERACT"] = "none"  # the installer brings none
ENVIRONMENT["PYTHONPATH"] = str(ROOT)  # for Linux; the installed program must take no notice

Value = TypeVar("Value")


def on_drive(path: Path) -> str:
    return "C:\\" + str(path.relative_to(DRIVE)).replace("/", "\\")


def run(*command: str | Path, folder: Path = WINDOWS_FOLDER, code: int = 0) -> str:
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, input=b"", capture_output=True, timeout=PATIENCE)
    assert done.returncode == code, (command, done.returncode, done.stderr.decode(errors="replace"))
    return done.stdout.decode(errors="replace").replace("\r\n", "\n")


def windows(*words: str, code: int = 0) -> str:
    return run("wine", "cmd", "/c", "call", on_drive(INSTALLED / "sheetreader.cmd"), *words, "--lang", "pl", code=code)


def linux(*words: str) -> str:
    return run(sys.executable, "-m", "sheetreader", *words, "--lang", "pl", folder=LINUX_FOLDER)


def awaited(look: Callable[[], Value | None]) -> Value:
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.3)
    return found


def assert_same(ours: Any, theirs: Any, field: str = "") -> None:
    if isinstance(ours, dict):
        assert ours.keys() == theirs.keys(), ours.keys() ^ theirs.keys()
        for key in ours:
            assert_same(ours[key], theirs[key], key)
    elif isinstance(ours, list):
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair, field)
    elif field in INEXACT and ours is not None:
        assert abs(ours - theirs) <= INEXACT[field], (field, ours, theirs)
    elif field == "source":
        assert ours.replace("\\", "/") == theirs, (ours, theirs)
    elif not re.fullmatch(r"\d{4}-\d\d-\d\dT.*", str(ours)):  # the moment of an import
        assert ours == theirs, (field, ours, theirs)


def on_both(*words: str) -> list[Any]:
    ours, theirs = ([json.loads(line) for line in system(*words, "--json").splitlines()] for system in (windows, linux))
    assert_same(ours, theirs)
    return ours


def lay_out_photos() -> None:
    """One for each decoder that is a library of its own."""
    (folder := LINUX_FOLDER / PHOTOS).mkdir(parents=True)
    with zipfile.ZipFile(folder / "Święta.zip", "w") as packed:
        packed.write(ROOT / "samples/mistake.jpg", "pomyłka.jpg")
    picture = pillow_heif.from_pillow(Image.open(ROOT / "samples/totals.jpg"))
    picture.save(folder / "żółć 1.heic", quality=80, enc_params={"preset": "ultrafast"})
    Image.open(ROOT / "samples/tricks.jpg").save(LINUX_FOLDER / "skan.pdf", quality=95)
    shutil.copytree(LINUX_FOLDER, WINDOWS_FOLDER)


def run_setup(setup: str, folder_option: str) -> None:
    """NSIS wants its folder last and without quotes, so the path goes as the words that it is made of."""
    run("wine", setup, "/S", *f"{folder_option}{on_drive(INSTALLED)}".split())


def shortcuts() -> list[Path]:
    return sorted(DRIVE.glob("users/**/*66.lnk"))


def archive() -> Path:
    (database,) = DRIVE.glob("users/*/AppData/Local/sheetreader/archive.sqlite")
    return database.parent


def install() -> None:
    run_setup(str(ROOT / "dist/sheetreader-setup.exe"), "/D=")
    assert [path.stem for path in shortcuts()] == ["Kartki do 66"] * 2, shortcuts()
    for name in ("runtime/msvcp140.dll", "runtime/vcruntime140_1.dll", "licences/vc14_runtime", "licences/GPL-2.txt"):
        assert (INSTALLED / name).exists(), name
    assert len(list(INSTALLED.glob("runtime/Lib/site-packages/opencv*.dist-info"))) == 1


def read() -> None:
    pages = on_both("read", PHOTOS, "skan.pdf", "--jobs", "1")
    assert len(pages) == 3 and pages[0]["status"] == "mistakes"
    assert "pomyłka.jpg" in windows("read", f"{PHOTOS}\\*.zip")
    assert "Użycie" in windows("--help")
    windows("read", "nie ma.jpg", code=1)


def import_in_parallel() -> None:
    outcomes = on_both("import", PHOTOS, "--jobs", "2", "--date", "24.12.2025", "--archive", "własne")
    assert [outcome["result"] for outcome in outcomes] == ["added", "added"]
    on_both("correct", "1", "3.pkt.1", "2", "--archive", "własne")
    assert on_both("correct", "1", "1.meld.1", "-", "--archive", "własne")[0]["deals"][0]["meld"][0]["value"] is None
    assert on_both("standings", "--archive", "własne")


def content(path: Path) -> Any:
    """What a reader of the file gets, without the bytes of its pictures."""
    match path.suffix:
        case ".json":
            return json.loads(path.read_bytes())
        case ".xlsx":
            book = zipfile.ZipFile(path)
            return {name: book.read(name).splitlines() for name in book.namelist() if name.startswith("xl/")}
        case ".pdf":
            return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]
        case ".npz":
            return zipfile.ZipFile(path).namelist()
    return re.sub(rb"base64,[\w+/=]*", b"", path.read_bytes()).splitlines()


def export() -> None:
    commands = [("export", f"sezon ż.{ending}", "--archive", "własne") for ending in EXPORTS]
    for command in [*commands, ("blank", "pusta.pdf")]:
        windows(*command)
        linux(*command)
        assert_same(content(WINDOWS_FOLDER / command[1]), content(LINUX_FOLDER / command[1]))


def keep_safe() -> None:
    """These replace files, which Windows refuses while they are open."""
    before = windows("list", "--json", "--archive", "własne")
    windows("backup", "kopia.zip", "--archive", "własne")
    windows("remove", "1", "--archive", "własne")
    windows("restore-backup", "kopia.zip", "--archive", "własne")
    (WINDOWS_FOLDER / "własne/archive.sqlite").write_bytes(b"damaged" * 1000)
    windows("verify", "--repair", "--archive", "własne")
    assert windows("list", "--json", "--archive", "własne") == before


def double_click() -> int:
    """The port of the page that the browser is sent to."""
    OPENED.unlink(missing_ok=True)
    command = ["wine", "start", on_drive(shortcuts()[0])]
    subprocess.run(command, env=ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return int(awaited(lambda: re.search(r":(\d+)/connect", OPENED.read_text()) if OPENED.exists() else None)[1])


def ask(port: int, path: str, body: bytes | None = None, **headers: str) -> tuple[http.client.HTTPResponse, str]:
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as connection:
        headers = {"Accept-Language": "pl"} | {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request("GET" if body is None else "POST", path, body, headers)
        answer = connection.getresponse()
        return answer, answer.read().decode(errors="replace")


def is_free(port: int) -> bool:
    try:
        socket.create_server(("0.0.0.0", port)).close()
    except OSError:
        return False
    return True


def upload_to_the_page() -> None:
    run("wine", "reg", "delete", r"HKCR\http\shell\open", "/f")
    run("wine", "reg", "add", r"HKCR\http\shell\open\command", "/ve", "/d", f"cmd /c echo %1 >{on_drive(OPENED)}")
    run("wine", "reg", "add", r"HKCR\.js", "/v", "Content Type", "/d", "text/plain", "/f")  # as some PCs have it
    with socket.create_server(("127.0.0.1", 8066)) if is_free(8066) else io.BytesIO():
        port = double_click()
    assert port != 8066 and double_click() == port
    assert "Podłącz telefon" in ask(port, "/connect")[1] and "Zainstaluj" in ask(port, "/help")[1]
    assert ask(port, "/static/page.js")[0].headers.get_content_type() == "text/javascript"

    head = '--x\r\nContent-Disposition: form-data; name="photo"; filename="zdjęcie.jpg"\r\n\r\n'.encode()
    body = head + (ROOT / "samples/mistake.jpg").read_bytes() + b"\r\n--x--\r\n"
    progress = ask(port, "/uploads", body, Content_Type="multipart/form-data; boundary=x")[0].headers["Location"]
    sheet = awaited(lambda: ask(port, progress)[0].headers["Location"])
    assert "Wiersz 3: w pkt jest 1:0" in ask(port, sheet)[1]
    expected = json.loads(linux("read", str(ROOT / "samples/mistake.jpg"), "--json"))
    assert_same(json.loads(windows("show", "1", "--json"))["deals"], expected["deals"])

    assert "Program jest wyłączony" in ask(port, "/quit", b"")[1]
    awaited(lambda: is_free(port))


def upgrade_while_it_runs() -> None:
    (stale := INSTALLED / "runtime/Lib/site-packages/sheetreader/of_an_old_version.py").touch()
    port = double_click()
    run("wine", ROOT / "dist/sheetreader-setup.exe", "/S")  # it must find its folder by itself
    assert is_free(port) and not stale.exists() and len(shortcuts()) == 2
    assert json.loads(windows("list", "--json"))["id"] == 1


def uninstall() -> None:
    def files() -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in archive().rglob("*") if path.is_file()}

    before = files()
    run_setup(shutil.copy(INSTALLED / "uninstall.exe", DRIVE), "_?=")
    assert not INSTALLED.exists() and not shortcuts()
    assert files() == before


if __name__ == "__main__":
    lay_out_photos()
    commands = (read, import_in_parallel, export, keep_safe)
    for step in (install, *commands, upload_to_the_page, upgrade_while_it_runs, uninstall):
        began = time.monotonic()
        step()
        print(f"{step.__name__}: passed in {time.monotonic() - began:.0f} s", flush=True)
