"""Write files so that no half-written one ever has its final name."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path, which becomes `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=path.parent) as folder:
        # Not the final name even here: a kill leaves this folder behind.
        scratch = Path(folder) / f"partial{path.suffix}"
        yield scratch
        os.replace(scratch, path)
