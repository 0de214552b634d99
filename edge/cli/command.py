"""The command line: python -m edge."""

import argparse
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from edge.cli.batch import ImageFiles, Page, expand, killed, pages_of, report_skipped
from edge.cli.parallel import ordered_map, usable_cores
from edge.cli.terminal import run_command
from edge.errors import InputError
from edge.inputs.words import read_words
from edge.outputs.printing import Printer, print_timed
from edge.recognizer import Recognizer
from edge.runtime.presets import PRESETS

EXAMPLE = Path(__file__).with_name("example.jpg")


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_intermixed_args(argv)
    if options.example:
        options.images, options.model = [str(EXAMPLE), *options.images], options.model or "text"
    if bool(options.images) == bool(options.camera):
        parser.error("give images or folders, or else --camera or --example")
    if options.jobs is not None and options.jobs < 1:
        parser.error("--jobs must be at least 1")
    is_sheets = options.table or options.form
    if not is_sheets and (options.out or options.review or options.overwrite):
        parser.error("--out, --review and --overwrite go with --table or --form")
    if is_sheets and options.pattern:
        parser.error("--pattern does not go with sheets; a form file gives each field its own")
    return run_command(lambda: _run(options))


def _run(options: argparse.Namespace) -> int:
    if options.explain and options.explain.is_file():
        raise InputError(f"{options.explain}: --explain takes the folder to write pictures into")
    if options.table or options.form:
        from edge.cli import sheets  # OpenCV is slow to import

        return sheets.run(options)
    return _watch(options) if options.camera else _read_files(options)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m edge", description="Read handwriting in images."
    )
    add = parser.add_argument
    add("images", nargs="*", metavar="IMAGE_OR_FOLDER", help="also PDF; - is standard input")
    add(
        "--model",
        help=f"{', '.join(PRESETS)}, a run folder or a .tflite file (default: digits; "
        "for sheets, what suits each column or field)",
    )
    add("--example", action="store_true", help="read the note that comes with the package")
    add("--format", choices=("text", "json", "csv"), default="text")
    add("--pattern", metavar="REGEX", help=r"accept only readings of this form, such as '\d{8}'")
    add(
        "--threshold",
        type=float,
        metavar="P",
        help="accept readings from this confidence on, 0 to 1 (default: the model's own)",
    )
    add("--words", type=Path, metavar="FILE", help="a list of names and terms to expect in text")
    add(
        "--crop",
        type=_region,
        metavar="LEFT,TOP,RIGHT,BOTTOM",
        help="read only this region, in pixels",
    )
    add(
        "--rotate",
        type=int,
        metavar="DEGREES",
        help="turn images clockwise by 0, 90, 180 or 270 (default: as a page's writing shows)",
    )
    add(
        "--explain",
        type=Path,
        metavar="FOLDER",
        help="write a picture of what was found in the photo, and of the model's input",
    )
    add("--jobs", type=int, metavar="N", help="processes for many pages (default: one a core)")
    add(
        "--camera",
        nargs="?",
        const="auto",
        metavar="SOURCE",
        help="pi, a USB camera's number, a URL or a video file (default: pi, or else 0)",
    )
    sheets = parser.add_argument_group("tables and forms")
    add = sheets.add_mutually_exclusive_group().add_argument
    add("--table", action="store_true", help="read the ruled tables on each page")
    add("--form", type=Path, metavar="FORM.json", help="read the fields that this file names")
    add = sheets.add_argument
    add("--out", type=Path, metavar="FILE", help="write .xlsx, .csv, .json or .jsonl")
    add("--review", type=Path, metavar="FILE.html", help="write a page for checking doubtful cells")
    add("--overwrite", action="store_true", help="replace those files if they exist")
    return parser


def _region(text: str) -> tuple[int, int, int, int]:
    try:
        left, top, right, bottom = map(int, text.split(","))
    except ValueError:
        raise argparse.ArgumentTypeError(f"needs four whole numbers, not '{text}'") from None
    if not (0 <= left < right and 0 <= top < bottom):
        raise argparse.ArgumentTypeError(f"needs LEFT < RIGHT and TOP < BOTTOM, not '{text}'")
    return left, top, right, bottom


def _recognizer(options: argparse.Namespace) -> Recognizer:
    words = read_words(options.words) if options.words else ()
    return Recognizer(
        options.model or "digits",
        options.pattern,
        threshold=options.threshold,
        words=words,
        rotate=options.rotate,
    )


def _watch(options: argparse.Namespace) -> int:
    from edge.camera import steady_readings
    from edge.inputs.video import shots

    recognizer = _recognizer(options)
    # Ctrl-C is the normal way to stop a camera.
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        viewfinder = None
        if options.explain:
            from edge.outputs.viewfinder import Viewfinder  # fonts are slow to import

            viewfinder = stack.enter_context(closing(Viewfinder(options.explain, options.crop)))
        frames = stack.enter_context(closing(shots(options.camera)))
        print_timed(steady_readings(recognizer, frames, options.crop, viewfinder), options.format)
    return 0


def _read_files(options: argparse.Namespace) -> int:
    reader = ImageFiles(_recognizer(options), options.crop, options.explain)
    is_several = len(options.images) > 1 or Path(options.images[0]).is_dir()
    show = Printer(options.format, is_several, reader.recognizer.card)
    skipped: Counter[str] = Counter()
    count = failures = 0
    # Pictures of files with the same name are numbered, so they must be written in order.
    jobs = 1 if options.explain else options.jobs or usable_cores()
    with ExitStack() as cleanup, closing(reader):
        pages = pages_of(expand(options.images, skipped), cleanup)
        results = ordered_map(
            reader, pages, jobs, lambda page: reader.failed(page, killed(page)), Page.effort
        )
        for result in cleanup.enter_context(closing(results)):
            show(result)
            count += 1
            failures += bool(result.error)
    report_skipped(skipped, count, options.images)
    return 1 if failures else 0
