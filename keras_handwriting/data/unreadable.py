"""Go on without the image files that cannot be decoded."""

import logging
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from edge.errors import InputError
from edge.outputs.printing import printable
from keras_handwriting.data.examples import Dataset, Examples

_FEW = 3
_TOLERATED = 0.2  # of the images; more point to a bad copy, or to a missing decoder
log = logging.getLogger(__name__)


def readable(examples: Examples) -> tuple[Examples, list[int]]:
    """The images that decode, and the indices of the others, each of which is named."""
    if isinstance(examples.images, np.ndarray):
        return examples, []
    errors: dict[int, str] = {}
    for index in tqdm(range(len(examples)), "Checking images", leave=False, disable=None):
        try:
            examples.picture(index)
        except InputError as error:
            errors[index] = printable(str(error))
    if not errors:
        return examples, []
    for message in errors.values():
        log.warning("Cannot read %s", message)
    found = f"{examples.source}: {len(errors)} of {len(examples)} images cannot be read"
    if len(errors) > min(max(_FEW, _TOLERATED * len(examples)), len(examples) / 2):
        raise InputError(f"{found}, such as {next(iter(errors.values()))}; mend or remove them")
    log.warning("%s; going on without them", found)
    return examples.take([one for one in range(len(examples)) if one not in errors]), list(errors)


def without_unreadable(dataset: Dataset) -> Dataset:
    """An unlabelled test split is left as it is, since nothing is measured on it."""
    train, test = readable(dataset.train)[0], dataset.test
    return replace(dataset, train=train, test=readable(test)[0] if test and test.labels else test)
