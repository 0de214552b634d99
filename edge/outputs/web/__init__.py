"""The parts of the review page. Other pages share `zip.js`."""

from pathlib import Path

ASSETS = Path(__file__).parent
