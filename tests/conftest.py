"""Options and fixtures for all tests. Only slow tests download anything."""

import os
from pathlib import Path

import pytest

import packsum
from packsum.oracle.solvers import SOLVERS
from tests.cases import BRIEF_GENETIC


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="run the slow tests, and fail on a skip")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--full"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--full"):
        report.outcome = "failed"
        report.longrepr = f"no test may skip under --full: {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def _isolated(tmp_path_factory):
    """With a mirror set, packsum tries no other address. This one is a file name, not a host."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PACKSUM_MIRROR", "no-downloads-in-tests")
        patch.setenv("PACKSUM_CACHE", str(tmp_path_factory.mktemp("optima")))
        yield


@pytest.fixture(scope="session")
def real_data():
    """Gives the path of a file in PACKSUM_DATA, or skips the test."""

    def find(name):
        folder = os.environ.get("PACKSUM_DATA")
        if not folder or not (Path(folder) / name).exists():
            pytest.skip(f"needs {name} in the folder that PACKSUM_DATA names")
        return Path(folder) / name

    return find


@pytest.fixture
def brief_evolution(monkeypatch):
    """For commands, which take a solver by its name alone."""
    monkeypatch.setitem(SOLVERS, "genetic", BRIEF_GENETIC)


@pytest.fixture(params=["plain", "compiled"])
def score(request):
    """`packsum.score`, and then the same from `score_all`."""

    def compiled(summary, references, *metric, **options):
        return packsum.score_all([summary], [references], *metric, **options).means

    return packsum.score if request.param == "plain" else compiled
