"""Tables and forms: one sheet against the peer, and a stack of them."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from speed import peers
from speed.timing import processes_in_turn, show_processes

_EDGE = (sys.executable, "-m", "edge")
_CARD = Path(__file__).parents[1] / "forms" / "card.json"


def table(data: Path) -> None:
    """Whole commands, so both times include the start."""
    for name, title in (("grade-table/sheetA_3.jpg", "320"), ("exam-marks/marks_1.jpg", "65")):
        photo = data / "forms" / name
        commands = {
            "edge, to XLSX": (*_EDGE, "--table", photo, "--out", "table.xlsx"),
            "RapidOCR": (sys.executable, "-P", peers.__file__, photo, "page"),
        }
        show_processes(f"A photo of {title} cells", processes_in_turn(commands, rounds=3))


def stack(data: Path) -> None:
    cards = data / "forms" / "cube-scorecards"
    photos = sorted(cards.glob("*.jpg"))
    with tempfile.TemporaryDirectory() as scratch:
        folder, form = Path(scratch), json.loads(_CARD.read_text())
        shutil.copy(cards / form["reference"], folder)
        read = (*_EDGE, "--form", shutil.copy(_CARD, folder), "--out", "all.xlsx", "--overwrite")
        for index in range(1000):
            link = folder / "sheets" / str(index // 100) / f"{index}.jpg"
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(photos[index % len(photos)])
        hundred, review = folder / "sheets" / "0", ("--review", folder / "check.html")
        commands = {
            "100 sheets, two cores": (*read, *review, hundred, "--jobs", 2),
            "100 sheets, one core": (*read, *review, hundred, "--jobs", 1),
            "1,000 sheets, two cores": (*read, *review, folder / "sheets", "--jobs", 2),
        }
        show_processes("A stack of forms", processes_in_turn(commands, rounds=1))
