"""The command line: python -m edge."""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from edge.batch import FileReader, expand
from edge.errors import InputError
from edge.output import Printer, printable
from edge.recognizer import PRESETS, Recognizer
from edge.terminal import run_command


def main(argv: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(argv)
    return run_command(lambda: _read_files(options))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m edge", description="Read handwriting in images."
    )
    add = parser.add_argument
    add("images", nargs="+", metavar="IMAGE_OR_FOLDER")
    add(
        "--model",
        default="digits",
        help=f"{', '.join(PRESETS)}, a run folder or a .tflite file (default: digits)",
    )
    add("--format", choices=("text", "json", "csv"), default="text")
    add("--pattern", metavar="REGEX", help=r"accept only readings of this form, such as '\d{8}'")
    add(
        "--crop",
        type=_region,
        metavar="LEFT,TOP,RIGHT,BOTTOM",
        help="read only this region, in pixels",
    )
    add(
        "--explain",
        type=Path,
        metavar="FOLDER",
        help="write a picture of the photo, the ink found and the model's input",
    )
    return parser


def _region(text: str) -> tuple[int, int, int, int]:
    try:
        left, top, right, bottom = map(int, text.split(","))
    except ValueError:
        raise argparse.ArgumentTypeError(f"needs four whole numbers, not '{text}'") from None
    if not (0 <= left < right and 0 <= top < bottom):
        raise argparse.ArgumentTypeError(f"needs LEFT < RIGHT and TOP < BOTTOM, not '{text}'")
    return left, top, right, bottom


def _read_files(options: argparse.Namespace) -> int:
    if options.explain and options.explain.is_file():
        raise InputError(f"{options.explain}: --explain takes the folder to write pictures into")
    reader = FileReader(Recognizer(options.model, options.pattern), options.crop, options.explain)
    show = Printer(
        options.format, named=len(options.images) > 1 or Path(options.images[0]).is_dir()
    )
    skipped: Counter[str] = Counter()
    count = failures = 0
    for results in map(reader, expand(options.images, skipped)):
        for result in results:
            show(result)
            count += 1
            failures += bool(result.error)
    if skipped:
        kinds = ", ".join(f"{number} {printable(kind)}" for kind, number in skipped.most_common())
        print(f"Skipped {skipped.total()} that are not images: {kinds}", file=sys.stderr)
    if not count:
        raise InputError(f"{', '.join(options.images)}: no images found")
    return 1 if failures else 0
