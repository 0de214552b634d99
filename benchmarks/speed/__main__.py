import argparse
import os
import platform
from pathlib import Path

from edge.cli.parallel import usable_cores
from speed import browser, files, interpreters, reading, scaling, sheets, training

PARTS = {
    "reading": reading.against_peers,
    "stages": reading.stages,
    "interpreters": interpreters.compare,
    "start": files.start,
    "jpeg": files.large_jpeg,
    "folder": files.folder,
    "pdf": files.pdf,
    "pages": scaling.pages,
    "table": sheets.table,
    "stack": sheets.stack,
    "review": browser.review,
    "form": browser.form,
    "drawing": browser.drawing,
    "loading": scaling.loading,
    "camera": scaling.camera,
    "input": training.input_share,
    "convnet": training.against_convnet,
    "backends": training.backends,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="benchmarks/speed.sh")
    parser.add_argument("data", type=Path, help="holds the sets that docs/results.md lists")
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)} (default: all)")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    os.environ["OMP_THREAD_LIMIT"] = "1"  # Tesseract's threads
    print(f"{platform.machine()}, {usable_cores()} cores. Medians, with the quartiles in brackets.")
    for part in options.parts or PARTS:
        PARTS[part](options.data.resolve())
