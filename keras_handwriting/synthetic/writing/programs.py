"""Lines of programs and formulas, which have far more signs and brackets than prose."""

import re
from collections.abc import Callable

from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.writing.written import pick

_LONGEST = 44
# A capital after @ is replaced by one of its choices, which "|" parts. @W is a word.
_GRAMMAR = {
    "L": "@V = @E|@V = @E|@V = @C|@V = @C|@V @A @T|@C|@C|@V.@F(@P)|def @I(@V):|def @I(@V, @V):|"
    "def @I():|if @B:|if @B:|if (@B):|elif @B:|else:|while @B:|for @V in @C:|for @V in @V:|"
    "return @E|return @T|import @W|from @W import @K|class @U:|try:|break|# @W @W @W|- @W @W|"
    "* @W @W|int @V = @E;|@C;|if (@B) {|} else {|for (@V = @N; @V < @V; @V++)|@W -> @W|@E = @E|"
    "for @V in range(@P):|for @V in range(@N):|@V = int(input(@S))|@I()|@I()|def main():|main()|"
    'if __name__ == "__main__":|while @I():|@V.append(@V)|public static void @W(@P) {|return @V;',
    "B": "@E @R @T|@T @R @T|@T @R @N|@T @R @N @J @T @R @N|@V % @N @R @N|@C|not @V|@V in @V|True",
    "E": "@T|@T|@T @O @T|@T @O @T|(@T @O @T) @O @T|[@P]|[@N, @N]|{@S: @T}",
    "T": "@V|@V|@V|@N|@N|@S|@C|@V[@V]|@V[@N:@N]|@V[-@N]|@V.@I|True|False|None",
    "C": "@F(@P)|@F(@P)|@F(@P)|print(@S)|print(@P)",
    "P": "||@V|@V|@T|@T|@S|@T, @T|@V @O @N",
    "F": "@I|@I|@I|print|input|int|str|float|len|range|list|sum|max|abs|append|main",
    "V": "@I|@I|@I|@I|a|b|c|i|i|j|k|n|x|x|y|@U|self|value|count|name",
    "I": "@W|@W|@W|@W_@W|@W_@W|@W_@W_@W|@W@U|@W@N|__@W__",
    "K": "*|@U|@W",
    "S": '"@W"|"@U"|"@U @W"|"@U @W @W: "|\'@W\'|"@W\\n"|""',
    "O": "+|+|-|-|*|*|/|%|//|**|^",
    "R": "==|==|==|!=|!=|<|>|<=|>=",
    "A": "+=|+=|-=|*=|/=",
    "J": "and|and|or|&&",
}


def program_line(word: Callable[[], str], rng: Rng) -> str:
    def expanded(match: re.Match[str]) -> str:
        if match[1] in "WU":
            return word() if match[1] == "W" else word().capitalize()
        if match[1] == "N":
            return str(rng.integers(pick(rng, (2, 2, 10, 10, 100, 1000))))
        return re.sub("@(.)", expanded, pick(rng, _GRAMMAR[match[1]].split("|")))

    while len(line := re.sub("@(.)", expanded, "@L")) > _LONGEST:
        pass
    if rng.random() < 0.2:  # some leave no space beside a sign, and some leave one before a bracket
        return re.sub(r" ?([-+*/%=<>,]+) ?", r"\1", line)
    return re.sub(r"(?<=\w)\(", " (", line) if rng.random() < 0.2 else line
