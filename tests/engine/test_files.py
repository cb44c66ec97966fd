import os

import pytest

from chatwarden.errors import InputError
from chatwarden.files import replacing


def test_a_failed_write_leaves_the_old_file_and_nothing_else(write, tmp_path):
    def fail():
        with replacing(file) as partial:
            partial.write_text("ne")
            raise KeyboardInterrupt

    file = write("report.txt", "old")

    with pytest.raises(KeyboardInterrupt):
        fail()

    assert (list(tmp_path.iterdir()), file.read_text()) == ([file], "old")


def test_a_link_is_written_through(write, tmp_path):
    (link := tmp_path / "latest.txt").symlink_to(file := write("report.txt", "old"))

    with replacing(link) as partial:
        partial.write_text("new")

    assert (link.is_symlink(), file.read_text()) == (True, "new")


def test_what_a_killed_run_left_does_not_lend_its_permissions(write, tmp_path):
    write("report.txt.partial", "half").chmod(0o644)

    with replacing(file := tmp_path / "report.txt") as partial:
        partial.touch(0o600)

    assert (file.stat().st_mode & 0o777, file.read_text()) == (0o600, "")


def test_a_pipe_is_not_replaced_by_a_file(run, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    run("community", "eu-1", "--enforce")

    with pytest.raises(InputError, match="Name a file"):
        run("cases", "export", pipe)

    assert pipe.is_fifo()
