"""Runs packsum's commands in a process, as users do."""

import json
import os
import subprocess
import sys


def command(*arguments, module="packsum"):
    return [sys.executable, "-m", module, *map(str, arguments)]


def run(*arguments, module="packsum", cwd=None, **environment):
    return subprocess.run(
        command(*arguments, module=module),
        cwd=cwd,
        env={**os.environ, **{name: str(value) for name, value in environment.items()}},
        capture_output=True,
        text=True,
        timeout=300,
    )


def json_lines(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def assert_refused(result, *words):
    assert (result.returncode, result.stdout) == (2, "")
    assert len(result.stderr.splitlines()) == 1, result.stderr
    for word in words:
        assert word in result.stderr


def save(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def record(document):
    return {"id": document.id, "utterances": document.texts, "references": document.references}
