"""PDF files and pipes on the command line."""

import io
import json
import os
import sys
from contextlib import ExitStack

import pytest
from drawing import ink, python
from pdfs import scans
from PIL import ImageOps

from edge.cli import batch, command
from edge.inputs import pdf, streams

PAGES = [ImageOps.invert(ink(digit)) for digit in "3457"]


@pytest.fixture
def edge(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, and gives its status, output and messages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KERAS_HANDWRITING_DEBUG", "1")
    (tmp_path / "scans").mkdir()
    (tmp_path / "scans/a.pdf").write_bytes(scans(PAGES[:2]))
    PAGES[3].save(tmp_path / "scans/b.png")
    return lambda *arguments: (command.main(arguments), *capsys.readouterr())


def pipe(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))


def test_a_folders_pdfs_are_read(edge):
    assert edge("scans") == (0, "scans/a.pdf: 3\nscans/a.pdf (page 2): 4\nscans/b.png: 7\n", "")


def test_without_the_extra_only_a_named_pdf_is_an_error(edge, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    for name, expected in (("scans", (0, "scans/b.png: 7\n")), ("scans/a.pdf", (1, ""))):
        status, output, messages = edge(name)
        assert (status, output) == expected
        assert messages.count("\n") == messages.count("pip install pypdfium2") == 1


def test_a_page_is_printed_before_the_next_is_rendered(edge, monkeypatch):
    render = pdf.render
    monkeypatch.setattr(pdf, "render", lambda *page: print("render") or render(*page))
    assert edge("scans/a.pdf")[1] == "render\n3\nrender\nscans/a.pdf (page 2): 4\n"


@pytest.mark.parametrize("kind", ["PDF", "TIFF"])
def test_processes_share_the_pages_of_standard_input_in_order(tmp_path, kind):
    first, *others = (page.copy() for page in PAGES * 13)  # saving leaves its options on a page
    first.save(tmp_path / "long", kind, save_all=True, append_images=others, resolution=200)
    (tmp_path / "scratch").mkdir()
    with (tmp_path / "long").open("rb") as stdin:
        options = {"cwd": tmp_path, "env": os.environ | {"TMPDIR": str(tmp_path / "scratch")}}
        result = python("-m", "edge", "--jobs", 2, "--format", "json", "-", stdin=stdin, **options)
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(row["path"], row["page"], row["text"]) for row in rows] == [
        ("-", number, digit) for number, digit in enumerate("3457" * 13, 1)
    ]
    assert (result.stderr, os.listdir(tmp_path / "scratch")) == ("", [])


def test_a_pipe_with_a_name_is_read(edge):
    reading, writing = os.pipe()
    os.write(writing, scans(PAGES[:1]))
    os.close(writing)
    with open(reading, "rb"):
        assert edge(f"/dev/fd/{reading}") == (0, "3\n", "")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "the file is empty"), (b"%PDF-1.7", "damaged PDF"), (bytes(99), "a pipe's limit")],
)
def test_bad_standard_input_costs_only_itself(edge, monkeypatch, content, cause):
    pipe(monkeypatch, content)
    monkeypatch.setattr(streams, "MAX_BYTES", 50)
    status, output, messages = edge("-", "scans/b.png")
    assert (status, output) == (1, "scans/b.png: 7\n")
    assert messages.startswith("error: -: ")
    assert cause in messages


def test_a_terminal_is_not_waited_for(edge, monkeypatch):
    pipe(monkeypatch, b"")
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    assert edge("-")[2].startswith("error: -: nothing is piped in")


def test_a_whole_page_is_more_effort_than_a_character(tmp_path):
    (tmp_path / "a.pdf").write_bytes(scans(PAGES[:1], page="/MediaBox [0 0 595 842]"))
    PAGES[0].save(tmp_path / "b.tif")
    page, character = batch.pages_of(map(str, sorted(tmp_path.iterdir())), ExitStack())
    assert page.effort() > 16 * character.effort()
