"""The other readers, each on one thread. Run as a script, RapidOCR reads one file."""

import io
import subprocess
import sys
from collections.abc import Callable
from typing import Any

from PIL import Image


def rapidocr(whole_page: bool = False) -> Callable[[Any], object]:
    """PP-OCRv6 small. Without `whole_page`, it only recognises, and looks for no lines."""
    from rapidocr import RapidOCR

    engine = RapidOCR(
        params={
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
            "Global.use_det": whole_page,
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
    print(rapidocr(whole_page=len(sys.argv) > 2)(sys.argv[1]))
