"""keras-handwriting form"""

import argparse
import sys
from pathlib import Path

from keras_handwriting.cli.running import open_page

SUMMARY = "open a web page on which you mark and name a form's fields"
WITHOUT_KERAS = True


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "source",
        type=Path,
        metavar="BLANK",
        help="a blank or filled copy, as an image or a PDF; or a form file",
    )
    add(
        "--out",
        type=Path,
        metavar="FORM.json",
        help="default: beside BLANK; one that exists is opened",
    )


def run(source: Path, out: Path | None) -> None:
    from keras_handwriting import form_page

    page, form = form_page.write(source, out)
    print(
        f"The form file is {form}. Edit its fields on this page, and save it over that file:",
        file=sys.stderr,
    )
    open_page(page)
