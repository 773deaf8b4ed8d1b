"""The examples of each page run, in order, in one folder. Blocks that call `make` are left out."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```(python|sh)\n(?!make )(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = {
    path.name: BLOCK.findall(path.read_text("utf-8"))
    for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}
ELSEWHERE = {"recipes.md"}  # test_recipes.py runs it.


def run_examples(page):
    """In the current folder. Returns the names that they define."""
    names = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        for language, code in PAGES[page]:
            if language == "python":
                exec(code, names)
            else:
                result = subprocess.run(["bash", "-ec", code], capture_output=True, text=True)
                assert result.returncode == 0, code + result.stderr
    return names


@pytest.mark.slow
@pytest.mark.parametrize("page", sorted(page for page in PAGES.keys() - ELSEWHERE if PAGES[page]))
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_examples(page)
