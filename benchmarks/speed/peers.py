"""The other readers, each on one thread. Run as a script, RapidOCR reads one file."""

import io
import subprocess
import sys
from collections.abc import Callable
from typing import Any

from PIL import Image


def rapidocr() -> Callable[[Any], object]:
    """PP-OCRv6 small, recognition only."""
    from rapidocr import RapidOCR

    engine = RapidOCR(
        params={
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
            "Global.use_det": False,
            "Global.use_cls": False,
            "Global.log_level": "error",
        }
    )
    return lambda image: engine(image).txts


def tesseract(single_character: bool) -> Callable[[Any], object]:
    """Debian's program, so each time includes its start."""

    def read(pixels: Any) -> bytes:
        file = io.BytesIO()
        Image.fromarray(pixels).save(file, "PPM")
        command = ["tesseract", "-", "-", "--psm", "10" if single_character else "7"]
        return subprocess.run(
            command, input=file.getvalue(), capture_output=True, check=True
        ).stdout

    return read


if __name__ == "__main__":
    print(rapidocr()(sys.argv[1]))
