import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from packsum.pipeline.cache import Cache, Entry
from packsum.pipeline.goal import digest

ENTRY = Entry((0, 2), 0.5, 0.01)
KEY, OTHER = digest(["a"]), digest(["b"])


def test_writers_at_once_lose_nothing(tmp_path):
    cache = Cache(tmp_path / "new")
    batches = [{digest([str((n, k))]): ENTRY for k in range(20)} for n in range(12)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(cache.put, batches))
    everything = {key: ENTRY for batch in batches for key in batch}
    assert cache.get([KEY, *everything]) == everything
    assert list(cache.folder.iterdir()) == [cache.path]


def test_a_file_that_another_run_holds_is_left_alone(tmp_path):
    (cache := Cache(tmp_path)).put({KEY: ENTRY})
    with closing(sqlite3.connect(cache.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        cache.put({OTHER: ENTRY})
    assert cache.get([KEY, OTHER]) == {KEY: ENTRY}


def test_a_read_only_file_is_still_read(tmp_path, monkeypatch):
    (cache := Cache(tmp_path)).put({KEY: ENTRY})
    connect = sqlite3.connect  # Permissions would not stop root.
    monkeypatch.setattr(
        sqlite3, "connect", lambda path, timeout: connect(f"{path.as_uri()}?mode=ro", uri=True)
    )
    cache.put({OTHER: ENTRY})
    assert cache.get([KEY, OTHER]) == {KEY: ENTRY}


def test_loose_entries_are_dropped_and_nothing_else(tmp_path, monkeypatch):
    ours, theirs = (tmp_path / key[:2] / f"{key}.json" for key in (KEY, OTHER))
    for path in ours, theirs:
        path.parent.mkdir()
        path.write_text(json.dumps([ENTRY, digest([KEY, repr(ENTRY)])]))
    monkeypatch.setenv("PACKSUM_CACHE", str(tmp_path))
    Cache.of_user()
    assert set(tmp_path.rglob("*")) == {theirs.parent, theirs}
