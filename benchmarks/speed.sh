#!/usr/bin/env bash
# Measures this product and its peers in turn: benchmarks/speed.sh DATA_FOLDER [PART ...]
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
command -v tesseract >/dev/null || echo "Tesseract is left out: apt install tesseract-ocr" >&2

uv=$here/.venv/tools/bin/uv
[ -x "$uv" ] || { python3 -m venv "$here/.venv/tools" && "$here/.venv/tools/bin/pip" install --quiet uv; }
environment() {
    [ -d "$here/.venv/$1" ] || "$uv" venv --quiet --python "$2" "$here/.venv/$1"
    "$uv" pip install --quiet --compile-bytecode --python "$here/.venv/$1" "${@:3}"
}
environment main python3 --reinstall-package keras-handwriting "$here/..[jax,camera]" "rapidocr==3.10.*" onnxruntime playwright
environment tflite-runtime 3.11 tflite-runtime "numpy<2" pillow
environment tflite-runtime 3.11 --reinstall --no-deps "$here/../edge"

PYTHONPATH=$here exec "$here/.venv/main/bin/python" -P -m speed "$@"
