"""Read data in the forms that people have it, and prepare it as the device would."""

from keras_handwriting.data.examples import Dataset, Examples
from keras_handwriting.data.loading import DataSource, load

__all__ = ["DataSource", "Dataset", "Examples", "load"]
