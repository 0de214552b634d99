"""The options that several commands share."""

import argparse

from edge.runtime.presets import PRESETS

DATA_HELP = "mnist-sample, mnist, ahcd, cifar10, or a folder, archive, CSV, IDX or .npz file"
MODEL_HELP = f"a preset ({', '.join(PRESETS)}), a run folder or a model file"


def add_label_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("labels").add_argument
    add(
        "--labels",
        metavar="WHERE",
        help="where the labels are: folders, subfolders, paths, names, none, or a file of labels",
    )
    add("--rename", metavar="TABLE", help="a CSV file with two columns: old label, new label")


def add_import_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("for a .keras or .h5 classifier from elsewhere").add_argument
    add(
        "--input",
        choices=("ink", "pixels"),
        help="ink if it was trained on kh.frame's output (default: pixels)",
    )
    add(
        "--input-scale",
        metavar="RANGE",
        help="the pixels it was trained on: 0..1, 0..255, or --input-scale=-1..1",
    )
    add(
        "--label-order",
        type=lambda text: [label.strip() for label in text.split(",")],
        metavar="A,B,C",
        help="the label of each output (default: the data's, in natural order)",
    )


def add_page_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--tfjs",
        dest="local_tfjs",
        metavar="FILE",
        help="has no effect: the page always works offline",
    )
