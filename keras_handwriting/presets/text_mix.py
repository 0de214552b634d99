"""The kinds of line that `text` trains on, and the share of each."""

import itertools
import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from keras_handwriting.presets.text_sources import RealLine, TextSources
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.writing import lines
from keras_handwriting.synthetic.writing.font_hand import FontHand
from keras_handwriting.synthetic.writing.glyph_hand import GlyphHand
from keras_handwriting.synthetic.writing.pen_hand import PenHand
from keras_handwriting.synthetic.writing.spliced_hand import Pieces, SplicedHand
from keras_handwriting.synthetic.writing.strips import Line, Source, repeating
from keras_handwriting.synthetic.writing.texts import Texts
from keras_handwriting.synthetic.writing.written import Hand, pick, weighted

ALPHABET = (
    f" {string.digits}{string.ascii_letters}"
    "!\"#$%&'()*+,-./:;<=>?@[\\]^_{}~€£°§«»¿¡"
    "àáâãäåæçèéêëìíîïñòóôõöøùúûüÿœßÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜŒ"
)
# Shares are of lines, not of characters: single words and numbers are short.
_REAL = {"csafe-words": 10.0, "dhsd": 6, "poilus": 5, "mss": 1.8, "peraire": 0.7}
# The older collections are too joined up to be cut between their letters.
SPLICED = {"csafe-words": 14.0, "dhsd": 5}
_GENTLE = 0.6
_ON_PAGES = 0.65  # of the clutter and blur that the cells of forms have


def real(some: Sequence[RealLine]) -> Source:
    return repeating([line.ink for line in some], [line.label for line in some])


def cells(some: Sequence[RealLine], share: float) -> dict[Source, float]:
    return {real(some): share} if some else {}


def gentler(sources: dict[Source, float]) -> dict[Source, float]:
    """Less bent, so that the last steps are spent on writing as it really looks."""

    def less_bent(source: Source) -> Source:
        def draw(rng: Rng) -> Line:
            line = source(rng)
            return line._replace(distortion=_GENTLE * line.distortion)

        return draw

    return {less_bent(source): share for source, share in sources.items()}


def spliced_lines(sources: TextSources, writers: Mapping[str, list[Pieces]]) -> dict[Source, float]:
    """`writers` has the pieces of each writer of each collection."""
    texts = Texts(sources.sentences, ALPHABET)
    anyone: Pieces = {}
    for pieces in itertools.chain(*writers.values()):
        for run in (run for run in pieces if len(run) == 1):
            anyone.setdefault(run, []).extend(pieces[run])

    def text(rng: Rng) -> str:
        return weighted(rng, {texts.prose: 8.0, texts.word: 1, texts.name: 1, texts.program: 2})(
            rng
        )

    def source(some: list[Pieces]) -> Source:
        return lines.written_by(
            lambda rng: SplicedHand(pick(rng, some), anyone, rng), text, 0.8, clutter=_ON_PAGES
        )

    return {source(some): SPLICED[name] for name, some in writers.items() if some}


@dataclass(frozen=True)
class Hands:
    """Ways to come by a new hand."""

    sources: TextSources

    def by_word(self, rng: Rng) -> Hand:
        return FontHand(self.sources.handwriting_fonts, rng, by_letter=False)

    def by_letter(self, rng: Rng) -> Hand:
        return FontHand(self.sources.handwriting_fonts, rng, by_letter=True)

    def printer(self, rng: Rng) -> Hand:
        return pick(rng, self.sources.print_fonts).draw

    def real_glyphs(self, rng: Rng) -> Hand:
        return GlyphHand({**self.sources.capitals, **pick(rng, self.sources.digit_writers)}, rng)


def text_lines(sources: TextSources) -> dict[Source, float]:
    texts, hands = Texts(sources.sentences, ALPHABET), Hands(sources)
    return {
        **{real(sources.lines[name]): share for name, share in _REAL.items()},
        lines.written_by(PenHand, texts.any, 0.7, clutter=_ON_PAGES): 17,
        lines.written_by(hands.by_word, texts.any, clutter=_ON_PAGES): 7,
        lines.written_by(hands.by_letter, texts.any, combs=0.08, clutter=_ON_PAGES): 6,
        lines.written_by(hands.real_glyphs, texts.capitals, combs=0.2): 2,
        lines.written_by(hands.real_glyphs, lines.form_entry, combs=0.08): 9,
        lines.written_by(PenHand, lines.form_entry, 0.7, combs=0.08): 4,
        lines.written_by(hands.by_letter, lines.form_entry, combs=0.08): 1.5,
        lines.written_by(hands.printer, texts.any, 0.1): 2.2,
        lines.written_by(hands.printer, lines.form_entry, 0.1): 0.8,
        lines.foreign(sources.foreign_fonts): 1.2,
        lines.doodles: 0.8,
        lines.stroke_for_none: 0.5,
        lines.blank: 1.5,
    }
