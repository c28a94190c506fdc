import cv2
import pytest
from hypothesis import settings

from sheetreader.archive.archive import Archive
from sheetreader.recognition import tesseract
from sheetreader.system.host import host
from tests.support.helpers import SCRIPT
from training.pages import filled, own_form, photographed

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=200)
settings.load_profile("seeded")
cv2.setNumThreads(1)
LEFT_OUT = pytest.StashKey[set]()


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path):
    """No test touches the user's archive, and only those that ask for Tesseract get it."""
    monkeypatch.setenv("SHEETREADER_ARCHIVE", str(tmp_path / "archive"))
    monkeypatch.setenv("SHEETREADER_TESSERACT", "")
    monkeypatch.setenv("SHEETREADER_DEBUG", "1")
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setattr(host, "thread", None)  # `cli.main` lends these to the whole process
    monkeypatch.setattr(host, "processes", None)


@pytest.fixture
def leave_out(request):
    def skip(reason):
        if request.config.getoption("--require-programs"):
            pytest.fail(reason)
        request.config.stash.setdefault(LEFT_OUT, set()).add(reason)
        pytest.skip(reason)

    return skip


def pytest_addoption(parser):
    parser.addoption("--require-programs", action="store_true", help="fail where Tesseract or a browser is missing")


def pytest_terminal_summary(terminalreporter, config):
    for reason in sorted(config.stash.get(LEFT_OUT, ())):
        terminalreporter.write_line(f"LEFT OUT: {reason}", yellow=True, bold=True)


@pytest.fixture
def with_tesseract(monkeypatch, leave_out):
    monkeypatch.delenv("SHEETREADER_TESSERACT")
    if tesseract.program() is None:
        leave_out("the tests of printed words, because the Tesseract program is not installed")


@pytest.fixture
def archive(tmp_path):
    return Archive(tmp_path / "archive")


@pytest.fixture(scope="session")
def page():
    return filled(own_form(), SCRIPT)


@pytest.fixture(scope="session")
def photo(page):
    return photographed(page)
