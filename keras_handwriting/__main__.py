import sys

from keras_handwriting.cli import main

if __name__ == "__main__":
    sys.exit(main())
