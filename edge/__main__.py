import gc
import os
import sys

if __name__ == "__main__":
    # Files are spread over the cores, so threads within NumPy would only get in each other's way.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()  # imports make no garbage, and looking for some takes a tenth of their time
    from edge.cli.command import main

    gc.freeze()
    gc.enable()
    status = main()
    gc.freeze()
    sys.exit(status)
