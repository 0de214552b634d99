from drawing import ink, photo

from edge import Recognizer
from keras_handwriting.data.formats.arrays import from_arrays
from keras_handwriting.data.samples import samples_of


def test_a_labelled_line_with_a_wide_gap_is_trained_on_whole():
    numbers, line = Recognizer("numbers"), photo(ink("345      710", 44, 4, pitch=0.75), "plain")
    assert len(numbers.prepare(line).tensors) == 2
    samples, _ = samples_of(from_arrays([line], ["345 710"]), numbers.card, ())
    assert numbers.read_prepared(samples.prepared()[0]).text == "345 710"
