"""`run.py` makes its environment with a Python that will do."""

from unittest import mock

import pytest

import run


@pytest.fixture
def create(tmp_path, monkeypatch):
    monkeypatch.setattr(run, "ENVIRONMENT", tmp_path)
    monkeypatch.setattr(run, "PYTHON", tmp_path / "python")
    monkeypatch.setattr(run.venv, "create", create := mock.Mock())
    return create


def test_a_python_that_is_too_new_is_named_and_leaves_nothing(create, monkeypatch):
    monkeypatch.setattr(run, "NEWEST", (3, 10))
    with pytest.raises(SystemExit, match="needs Python"):
        run.set_up("")
    create.assert_not_called()


def test_an_environment_of_another_python_is_replaced(create, monkeypatch):
    run.PYTHON.touch()
    monkeypatch.setattr(run.subprocess, "run", mock.Mock(return_value=mock.Mock(returncode=1)))
    run.set_up("")
    assert create.call_args.kwargs["clear"]
