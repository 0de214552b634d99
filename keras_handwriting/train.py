"""python -m keras_handwriting.train is the `train` command."""

import sys

from keras_handwriting.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
