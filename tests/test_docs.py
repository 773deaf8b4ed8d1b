"""The examples in the docs run."""

import re
import shlex
from pathlib import Path

import pytest

from tests.commands import run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [block for page in PAGES for block in pattern.findall(page.read_text("utf-8"))]


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code[-30:])
def test_python(code):
    exec(code, {})


@pytest.mark.parametrize("line", re.findall("^packsum (.*)", "".join(blocks("sh")), re.MULTILINE))
def test_commands(line, tmp_path):
    result = run(*shlex.split(line, comments=True), cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert result.stdout
