import hashlib
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from chatwarden.training.data.catalogue import PinnedFile
from chatwarden.training.data.fetch import download
from chatwarden.training.errors import TrainingError

CONTENT = b"text\nhello\n"
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def host(tmp_path):
    served = tmp_path / "served" / "owner" / "repo" / "abc"
    served.mkdir(parents=True)
    (served / "the data.csv").write_bytes(CONTENT)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def pinned(path="the data.csv", sha256=SHA256):
    return PinnedFile("data.csv", "owner/repo", "abc", path, sha256)


def test_a_file_is_fetched_once(host, tmp_path):
    target = tmp_path / "set" / "data.csv"

    download(pinned(), target, host)
    download(pinned(path="gone.csv"), target, host)

    assert target.read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("file", "message"), [(pinned(sha256="0"), "checksum"), (pinned(path="gone.csv"), "404")]
)
def test_a_failed_fetch_leaves_nothing_behind(host, tmp_path, file, message):
    with pytest.raises(TrainingError, match=message):
        download(file, tmp_path / "set" / "data.csv", host)

    assert not list((tmp_path / "set").iterdir())


def test_a_file_that_a_user_changed_is_not_overwritten(host, write):
    edited = write("data.csv", "mine")

    with pytest.raises(TrainingError, match="Move it away"):
        download(pinned(), edited, host)

    assert edited.read_text() == "mine"
