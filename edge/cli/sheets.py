"""--table and --form: read sheets, and write them where the options say."""

import argparse
import json
import sys
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TextIO

from edge.camera import steady_sheets
from edge.cli.batch import FileReader, Page, expand, killed, pages_of, report_skipped
from edge.cli.parallel import LARGE, ordered_map, usable_cores
from edge.documents.forms import Form
from edge.documents.reading import Models
from edge.documents.sheets import SheetReader
from edge.documents.tables import TableReader
from edge.errors import InputError
from edge.imaging.picture import Picture
from edge.inputs.images import page_name
from edge.inputs.optional import imported
from edge.inputs.video import shots
from edge.inputs.words import read_words
from edge.outputs.files import replacing
from edge.outputs.printing import printable
from edge.outputs.review import reviewed
from edge.outputs.sheets import Block, Sheet, form_blocks, table_blocks
from edge.outputs.spreadsheets import write_csv, write_text, write_xlsx, xlsx_library
from edge.recognition.orientation import checked_turn
from edge.recognizer import Region, cropped

_FORMATS = ("xlsx", "csv", "json", "jsonl")
_PAUSE = (0.2, 10.0)  # seconds between reports of progress, on a terminal and in a log


def run(options: argparse.Namespace) -> int:
    style = _checked_outputs(options)
    imported("cv2", "").setNumThreads(0)  # the sheets are spread over the cores instead
    reader = SheetReader(_reader(options), with_exhibits=bool(options.review))
    tally: Counter[str] = Counter()
    with ExitStack() as stack:
        if options.camera:
            sheets, total = _watched(reader, options, stack), None
        else:
            sheets, total = _from_files(reader, options, stack)
        sheets = _reported(
            sheets, total, tally, shows_progress=bool(options.out) or not sys.stdout.isatty()
        )
        _write(sheets, reader.reader, total != 1, style, options)
    if written := [str(path) for path in (options.out, options.review) if path]:
        counts = f"{tally['sheets']:,} read, {tally['failed']:,} not; "
        counts += f"{tally['doubtful']:,} of {tally['cells']:,} cells to check"
        print(f"Wrote {printable(' and '.join(written))}. Pages: {counts}", file=sys.stderr)
    return 1 if tally["errors"] else 0


def _checked_outputs(options: argparse.Namespace) -> str:
    """The format to write. What would fail at the end fails now."""
    style = (
        options.out.suffix.lower()[1:] if options.out else options.format.replace("json", "jsonl")
    )
    if options.out and style not in _FORMATS:
        raise InputError(f"{options.out}: --out takes a file that ends in .{', .'.join(_FORMATS)}")
    if options.review and options.review.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{options.review}: --review takes a file that ends in .html")
    for path in filter(None, (options.out, options.review)):
        if path.is_dir() or (options.form and path.resolve() == options.form.resolve()):
            raise InputError(f"{path}: is a folder, or the form file; choose another name")
        if path.exists() and not options.overwrite:
            raise InputError(f"{path}: exists already; choose another name, or add --overwrite")
    if style == "xlsx":
        xlsx_library()
    return str(style)


def _reader(options: argparse.Namespace) -> TableReader | Form:
    words, turn = read_words(options.words) if options.words else (), checked_turn(options.rotate)
    if options.form:  # aligning a sheet turns it too
        return Form(options.form, options.model, threshold=options.threshold, words=words)
    return TableReader(Models(options.model, options.threshold, words), turn)


class _SheetFiles(FileReader[Sheet]):
    def __init__(self, reader: SheetReader, crop: Region | None, explain: Path | None) -> None:
        super().__init__(explain)
        self._reader, self._crop = reader, crop

    def read(self, picture: Picture, page: Page) -> Sheet:
        sheet = self._reader(cropped(picture, self._crop), page.path, page.number)
        if self.explain:
            from edge.outputs.explanation import sheet_explanation  # fonts are slow to import

            self.save_explanation(page, sheet_explanation(picture, sheet.readings))
        return sheet

    def failed(self, page: Page, error: str) -> Sheet:
        return Sheet(page.path, page.number, error=error)


def _from_files(
    reader: SheetReader, options: argparse.Namespace, stack: ExitStack
) -> tuple[Iterator[Sheet], int]:
    skipped: Counter[str] = Counter()
    pages = list(pages_of(expand(options.images, skipped), stack))
    report_skipped(skipped, len(pages), options.images)
    files = stack.enter_context(closing(_SheetFiles(reader, options.crop, options.explain)))
    jobs = 1 if options.explain else options.jobs or usable_cores()
    sheets = ordered_map(
        files, pages, jobs, lambda page: files.failed(page, killed(page)), lambda _: LARGE
    )
    return stack.enter_context(closing(sheets)), len(pages)


def _watched(reader: SheetReader, options: argparse.Namespace, stack: ExitStack) -> Iterator[Sheet]:
    watcher: Callable[[Picture, Sheet], None] | None = None
    if options.explain:
        from edge.outputs.viewfinder import Viewfinder  # fonts are slow to import

        watcher = stack.enter_context(closing(Viewfinder(options.explain, options.crop))).show_sheet
    frames = stack.enter_context(closing(shots(options.camera)))
    # Ctrl-C is the normal way to stop a camera, and a lost camera must not cost what it has read.
    with suppress(KeyboardInterrupt):
        try:
            yield from steady_sheets(reader, frames, options.crop, watcher)
        except InputError as error:
            yield Sheet("camera", error=str(error))


def _reported(
    sheets: Iterable[Sheet], total: int | None, tally: Counter[str], shows_progress: bool
) -> Iterator[Sheet]:
    is_terminal = sys.stderr.isatty()
    pause, clear = _PAUSE[not is_terminal] * (total is not None), "\r\x1b[K" * is_terminal
    due = time.monotonic() + pause
    for done, sheet in enumerate(sheets, 1):
        is_read = bool(sheet.tables or sheet.form_page)
        tally.update(sheets=is_read, failed=not is_read, errors=bool(sheet.error))
        readings = sheet.readings * is_read
        tally.update(cells=len(readings), doubtful=sum(not one.accepted for one in readings))
        if sheet.error and total == 1:
            raise InputError(sheet.error)
        if sheet.error:
            print(f"{clear}error: {printable(sheet.error)}", file=sys.stderr)
        elif not is_read:
            name = printable(page_name(sheet.path, sheet.page - 1))
            print(f"{clear}warning: {name}: is not this form", file=sys.stderr)
        if shows_progress and time.monotonic() >= due and done != total:
            of = f" of {total:,}" if total else ""
            print(
                f"{clear}Read {done:,}{of} pages",
                end="" if is_terminal else "\n",
                file=sys.stderr,
                flush=True,
            )
            due = time.monotonic() + pause
        yield sheet
    print(clear, end="", file=sys.stderr)


def _write(
    sheets: Iterable[Sheet],
    reader: TableReader | Form,
    is_stack: bool,
    style: str,
    options: argparse.Namespace,
) -> None:
    """No file has its name before it is whole."""
    with ExitStack() as stack:

        def opened(path: Path, encoding: str = "utf-8") -> TextIO:
            scratch = stack.enter_context(replacing(path))
            return stack.enter_context(
                scratch.open("w", encoding=encoding, errors="backslashreplace")
            )

        file = sys.stdout
        if options.out and style != "xlsx":  # Excel takes CSV for UTF-8 only after that mark
            file = opened(options.out, "utf-8-sig" if style == "csv" else "utf-8")
        if style.startswith("json"):
            sheets = _as_json(sheets, file, is_list=style == "json")
        blocks: Iterator[Block] = table_blocks(sheets, is_stack)
        if isinstance(reader, Form):
            blocks = form_blocks(sheets, [field.name for field in reader.fields])
        if options.review:
            blocks = reviewed(blocks, opened(options.review), (options.out or options.review).stem)
        if style == "xlsx":
            write_xlsx(blocks, stack.enter_context(replacing(options.out)), is_stack)
        elif style.startswith("json"):
            deque((row for block in blocks for row in block.rows), 0)
        else:
            (write_csv if style == "csv" else write_text)(blocks, file)


def _as_json(sheets: Iterable[Sheet], file: TextIO, is_list: bool) -> Iterator[Sheet]:
    file.write("[" * is_list)
    for number, sheet in enumerate(sheets):
        before = "," if number and is_list else ""
        print(before + json.dumps(sheet.as_dict(), ensure_ascii=False), file=file, flush=True)
        yield sheet
    file.write("]\n" * is_list)
