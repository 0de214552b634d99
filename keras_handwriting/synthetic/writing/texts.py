"""What generated lines say: prose, names, program code, and the numbers and codes of forms."""

import re
import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import SupportsIndex

from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.writing.programs import program_line
from keras_handwriting.synthetic.writing.written import pick, weighted

_LANGUAGES = {"en": 60.0, "fr": 12, "de": 11, "es": 8, "pt": 5, "it": 4}
_UNITS = "kg g mg ml l cm mm m km h min s °C °F % lb oz ft in pcs V A W kWh am pm".split()  # noqa: SIM905
_MONTHS = "January February March April May June July August September October November December"
# Each 9 becomes a digit, each N a number of one to three digits, and each P a point or a comma.
_NUMBERS = {
    "9": 16.0, "99": 15, "999": 9, "N": 6, "9999": 4, "999999": 3, "999999999": 1.5, "9000": 1,
    "NP9": 11, "NP99": 8, "NP999": 3, "P9": 0.3, "P99": 0.8, "-N": 1.7, "-NP9": 1.5, "+N": 0.4,
    "+NP9": 0.2, "N,999": 2.5, "N,900": 1, "N.999": 2, "N.000": 1.2, "N 999": 0.7, "N'999": 0.6,
    "N,999.99": 0.6, "N.999,99": 0.6, "N.999.999": 0.4, "N,999,999": 0.4, "N.-": 0.3,
    "N.999.-": 0.6, "N.999.": 0.6, "9999-": 0.3, "N.": 0.3, "N%": 0.9, "NP9%": 0.5, "N %": 0.2,
    "(N)": 1.2, "(NP99)": 0.2, "N)": 0.1, "N/N": 1.3, "9/9": 0.5, "9 9/9": 0.2, "N+N": 0.6,
    "N-N": 0.4, "9:99": 1, "99:99": 1, "9:99.99": 0.3, "9/9/99": 0.9, "99/9/99": 0.9,
    "99/99/9999": 0.8, "99.99.99": 0.6, "9.9.9999": 0.4, "9999-99-99": 0.5, "99-9-99": 0.4,
    "999-9999": 0.4, "(999) 999-9999": 0.3, "+99 999 9999": 0.3, "99 99 99 99": 0.4, "N N": 0.7,
    "N N N": 0.4, "-": 0.5, "/": 0.4,
}  # fmt: skip
# What else stands where a number is expected. A cross fills a box that has no digit.
_NEARLY_NUMBERS = ("x99", "xx9", "X99", "XX9", "x999", "x", "X", "N+9=N", "NxN", "#N", "$N", "<N")


def number(rng: Rng) -> str:
    return _filled(weighted(rng, _NUMBERS), rng)


def nearly_a_number(rng: Rng) -> str:
    return _filled(pick(rng, _NEARLY_NUMBERS), rng)


def digits(rng: Rng, count: SupportsIndex) -> str:
    """Zeros and repeats are commoner than chance, as in real numbers."""
    text = ""
    for draw in (rng.random() for _ in range(count)):
        text += text[-1] if text and draw < 0.08 else "0" if draw > 0.95 else str(rng.integers(10))
    return text


def code(rng: Rng) -> str:
    """A part number, a postcode or a licence plate."""
    kinds = (string.ascii_uppercase, string.digits, string.ascii_uppercase + 2 * string.digits)
    parts = (_drawn(pick(rng, kinds), rng.integers(1, 6), rng) for _ in range(rng.integers(1, 4)))
    return pick(rng, ("-", "", "", " ", "/")).join(parts)


@dataclass(frozen=True)
class Texts:
    """`lines` has sentences under each language's code, and "names" and "places"."""

    lines: Mapping[str, Sequence[str]]
    alphabet: str

    def any(self, rng: Rng) -> str:
        kinds = {
            self.prose: 58.0, self.word: 8, self.name: 9, self.amount: 7, code: 3, self.program: 16,
            self.capitals: 7, self.nonsense: 4,
        }  # fmt: skip
        return weighted(rng, kinds)(rng)

    def prose(self, rng: Rng, longest: int = 44) -> str:
        sentences = self.lines[weighted(rng, _LANGUAGES)]
        words = f"{pick(rng, sentences)} {pick(rng, sentences)}".split()
        words = words[rng.integers(max(len(words) - 3, 1)) :]
        room, text = rng.integers(longest // 5, longest), words[0]
        for word in words[1:]:
            if len(text) + len(word) >= room:
                break
            text += " " + (self.amount(rng) if rng.random() < 0.012 else word)
        return text

    def word(self, rng: Rng) -> str:
        word = self.prose(rng, 5)
        return word.capitalize() if rng.random() < 0.15 else word

    def name(self, rng: Rng) -> str:
        first, second = pick(rng, self.lines["names"]), pick(rng, self.lines["names"])
        place = pick(rng, self.lines["places"])
        mail = f"{first}{pick(rng, ('', '.', '_'))}{second}@{place.split()[0]}.com".lower()
        kinds = {
            first: 3.0,
            f"{first} {second}": 4,
            f"{first[0]}. {second}": 1,
            place: 4,
            mail: 0.5,
        }
        return weighted(rng, kinds | {f"{digits(rng, rng.integers(1, 6))} {place}": 1})

    def capitals(self, rng: Rng) -> str:
        return (self.prose(rng, 28) if rng.random() < 0.55 else self.name(rng)).upper()

    def amount(self, rng: Rng) -> str:
        value = _filled(pick(rng, ("N", "N", "NP9", "NP99", "N,999")), rng)
        month = pick(rng, _MONTHS.split())[: pick(rng, (3, 9))]
        day, year = rng.integers(1, 32), rng.integers(1800, 2060)
        unit = pick(rng, ("", " ")) + pick(rng, _UNITS)
        kinds = (value + unit, pick(rng, "$€£#§") + value, f"{value} €", f"{day} {month} {year}")
        return pick(rng, (*kinds, f"{month} {day}, {year}", str(year), number(rng), number(rng)))

    def program(self, rng: Rng) -> str:
        def word() -> str:
            sentence = pick(rng, self.lines["en"])
            return str(pick(rng, re.findall("[a-z]+", sentence.lower()) or ["item"]))

        return program_line(word, rng)

    def nonsense(self, rng: Rng) -> str:
        """Rare symbols need practice, and a reader must not lean on spelling alone."""
        symbols = pick(rng, (self.alphabet.strip(), string.ascii_letters, string.ascii_lowercase))
        symbols += string.ascii_lowercase * 2
        return " ".join(_drawn(symbols, rng.integers(2, 8), rng) for _ in range(rng.integers(1, 4)))


def _drawn(symbols: str, count: SupportsIndex, rng: Rng) -> str:
    return "".join(pick(rng, symbols) for _ in range(count))


def _filled(pattern: str, rng: Rng) -> str:
    point = pick(rng, "..,")
    fillers = {
        "9": lambda: digits(rng, 1),
        "N": lambda: str(int(digits(rng, pick(rng, (1, 2, 2, 3))))),
        "P": lambda: point,
    }
    return "".join(fillers[one]() if one in fillers else one for one in pattern)
