"""Downloads, from a server that these tests run on loopback."""

import io
import signal
import subprocess
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from packsum import DownloadError, InputError
from packsum.corpora.archive import Archive, Part, digest
from tests import commands

PART = Part(["icsi/M.da"], digest([b"hello\n"]))


def zipped(content, name="any-top-folder/data/meeting/icsi/M.da"):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("any-top-folder/README", "more members do no harm")
        archive.writestr(name, content)
    return buffer.getvalue()


GOOD = zipped(b"hello\r\n")
BAD = {
    "cut-off": (200, GOOD[:100], len(GOOD)),
    "cut-off-with-no-length": (200, GOOD[:100], None),
    "other-content": (200, zipped(b"jello\n"), None),
    "flipped-bit": (200, GOOD.replace(b"hello", b"iello"), None),
    "missing-member": (200, zipped(b"hello\n", "other"), None),
    "login-page": (200, b"<html>", None),
    "not-found": (404, b"", 0),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        kind = self.path.split("/")[1]
        self.server.requests.append(kind)
        answers = {**BAD, "good": (200, GOOD, len(GOOD)), "stalled": BAD["cut-off"]}
        status, body, length = self.server.extra.get(kind) or answers[kind]
        self.send_response(status)
        if length is not None:
            self.send_header("Content-Length", length)
        self.end_headers()
        self.wfile.write(body)
        if kind == "stalled":
            self.server.stalled.set()
            self.rfile.read(1)  # Until the client goes away.

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("PACKSUM_DATA", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.requests, running.extra, running.stalled = [], {}, threading.Event()
        running.url = f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def archive_at(server, monkeypatch):
    monkeypatch.delenv("PACKSUM_MIRROR")
    return lambda *kinds: Archive(
        "a.zip", [f"{server.url}/{k}" for k in kinds], "data/meeting", [PART]
    )


def test_first_use_downloads_and_later_use_does_not(archive_at, server, tmp_path):
    for _ in range(2):
        assert list(archive_at("good").read([PART])) == [{"icsi/M.da": b"hello\n"}]
    assert server.requests == ["good"]
    assert [path.name for path in tmp_path.iterdir()] == ["a.zip"]


@pytest.mark.parametrize("kind", BAD)
def test_a_bad_download_leaves_nothing(archive_at, tmp_path, kind):
    with pytest.raises(DownloadError, match=f"127.0.0.1.*{kind}.*PACKSUM_DATA.*CORPUS=sample"):
        archive_at(kind).fetch()
    assert not list(tmp_path.iterdir())


def test_the_second_address_is_tried(archive_at):
    assert archive_at("cut-off", "good").fetch().read_bytes() == GOOD


def test_a_file_on_disk_is_checked_too_and_never_deleted(archive_at, tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped(b"jello\n"))
    with pytest.raises(InputError, match=r"a\.zip: wrong digest for icsi/M\.da"):
        list(archive_at("good").read([PART]))
    assert (tmp_path / "a.zip").exists()


def test_the_command_says_what_to_do(server):
    mirror = f"{server.url}/not-found"
    result = commands.run("oracle", "icsi:test", "--budget", "350w", PACKSUM_MIRROR=mirror)
    commands.assert_refused(result, f"{mirror}/meeting-export.zip", "PACKSUM_DATA", "CORPUS=sample")


def test_ctrl_c_leaves_nothing(server, tmp_path, monkeypatch):
    monkeypatch.setenv("PACKSUM_MIRROR", f"{server.url}/stalled")
    with subprocess.Popen(commands.command("fetch")) as process:
        assert server.stalled.wait(60)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert not list(tmp_path.iterdir())


@pytest.fixture
def real_archive(real_data, name):
    return real_data(name).read_bytes()


@pytest.mark.parametrize(
    ("name", "corpora"),
    [
        ("meeting-export.zip", ["icsi", "ami"]),
        ("ICSI_plus_NXT.zip", ["icsi-nxt"]),
        ("ami_public_manual_1.6.2.zip", ["ami-nxt"]),
    ],
)
def test_fetching_a_real_archive(real_archive, server, tmp_path, name, corpora):
    server.extra["real"] = (200, real_archive, len(real_archive))
    result = commands.run("fetch", *corpora, PACKSUM_MIRROR=f"{server.url}/real")
    assert result.stdout == f"{tmp_path / name}\n"
    assert f"downloading {name}: 100%" in result.stderr
    assert server.requests == ["real"]
