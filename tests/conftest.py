import json
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings
from support import snapshot

import vocabtool as vt
from vocabtool.cli.app import run

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "long", settings.get_profile("seeded"), derandomize=False, max_examples=1500
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def vocabulary():
    return vt.Vocabulary("words.csv")


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capfd):
    """Runs a command in this process. A str is split at spaces."""

    def call(*parts, status=0):
        arguments = [
            word
            for part in parts
            for word in (part.split(" ") if isinstance(part, str) else [str(part)])
        ]
        capfd.readouterr()
        result = Result(run(arguments), *capfd.readouterr())
        assert result.status == status, result.err
        return result

    return call


@pytest.fixture
def refused(cli):
    """Runs a command that must exit with 2 and write nothing. Returns its message."""

    def call(*parts):
        before = snapshot()
        result = cli(*parts, status=2)
        assert snapshot() == before
        assert result.out == ""
        return result.err

    return call
