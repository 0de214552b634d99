"""One self-contained page that shows how good a model is."""

from keras_handwriting.report.page import write_report

__all__ = ["write_report"]
