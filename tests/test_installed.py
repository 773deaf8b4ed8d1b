"""packsum as users get it: in a new environment, in a folder with their own `eval.py`."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
pytestmark = [pytest.mark.slow]

PROGRAM = """
import eval, baselines, packsum
assert (eval.OWNER, baselines.OWNER) == ("user", "user")
meetings = packsum.load("sample")
assert packsum.solve(meetings[0], budget="100w").status == "optimal"
assert packsum.label(meetings, budget="3u").proven == 3
print(packsum.evaluate(meetings, budget="100w", systems=["mmr"]))
print(packsum.__file__)
"""


def call(*command, cwd=None, **environment):
    usual = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    result = subprocess.run(
        list(map(str, command)), cwd=cwd, env=usual | environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    return result


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The files as they are now, committed or not."""
    folder = tmp_path_factory.mktemp("repository")
    listed = call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in filter(os.path.lexists, (ROOT / n for n in listed.stdout.split("\0") if n)):
        (copy := folder / name.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(name, copy, follow_symlinks=False)
    author = "-c", "user.name=packsum", "-c", "user.email=", "-c", "commit.gpgsign=false"
    for words in ["init"], ["add", "."], [*author, "commit", "-m", "Test"]:
        call("git", *words, cwd=folder)
    return folder


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_main_job_runs(tmp_path, repository, origin):
    call(sys.executable, "-m", "venv", tmp_path / "env")
    python, packsum = (tmp_path / "env" / "bin" / name for name in ("python", "packsum"))
    source = f"git+{repository.as_uri()}"
    if origin == "wheel":
        call(python, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, repository)
        [source] = tmp_path.glob("packsum-*.whl")
    call(python, "-m", "pip", "install", "--no-compile", source)

    (project := tmp_path / "project" / "baselines").mkdir(parents=True)
    for name in "eval.py", "baselines/__init__.py":
        (project.parent / name).write_text('OWNER = "user"')
    oracle = packsum, "oracle", "sample", "--budget", "100w", "--json"
    first, second = (call(*oracle, cwd=project.parent) for _ in range(2))
    assert [json.loads(line)["status"] for line in first.stdout.splitlines()] == ["optimal"] * 3
    assert (first.stderr.count("compiling"), second.stderr) == (1, "")

    evaluate = "evaluate", "sample", "--budget", "100w", "--out", "report"
    call(python, "-m", "packsum", *evaluate, cwd=project.parent)
    assert (project.parent / "report" / "report.html").exists()
    installed = Path(call(python, "-c", PROGRAM, cwd=project.parent).stdout.splitlines()[-1]).parent
    assert installed.is_relative_to(tmp_path / "env")
    assert (installed / "py.typed").exists()
    assert not list(installed.parent.glob("baselines"))
