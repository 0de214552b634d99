// edge/recognition/beam.py's stretches and language.py's NGram, with their constants in `tuning`.

const UNKNOWN = "\ufffd";
const NO_LANGUAGE = { start: 0, step: () => [1, 0] };

function loadNGram({ alphabet, symbols, costs, backoffs, children }, weight, tuning) {
  const codes = new Map([...alphabet].map((symbol, index) => [symbol, index + 1]));
  const firsts = new Int32Array(children.length + 1).fill(1);
  children.forEach((count, node) => (firsts[node + 1] = firsts[node] + count));
  const child = (node, code) => symbols.subarray(firsts[node], firsts[node + 1]).indexOf(code);
  const signed = new Int8Array(backoffs.buffer);

  // A context is the list of its own node and those of its shorter suffixes, down to the root.
  function walk(context, code) {
    const after = [];
    let units = 0;
    for (const node of context) {
      const place = child(node, code);
      if (!after.length) units += place < 0 ? signed[node] : costs[firsts[node] + place];
      if (place >= 0) after.push(firsts[node] + place);
    }
    return [units, [...after, 0]];
  }

  function step([context, capitals], symbol) {
    let cost = 0;
    if (/\p{Uppercase}/u.test(symbol)) {
      [cost, symbol] = [tuning.CAPITAL_COSTS[capitals], capitals ? symbol.toLowerCase() : symbol];
      capitals = capitals ? 2 : 1;
    } else if (/\p{Lowercase}/u.test(symbol)) {
      [cost, capitals] = [tuning.SMALL_COSTS[capitals], 0];
    } else {
      capitals = capitals === 2 ? 2 : 0;
      if (/\p{Nd}/u.test(symbol)) [cost, symbol] = [tuning.DIGIT_COST, "0"];
    }
    const [units, after] = codes.has(symbol) ? walk(context, codes.get(symbol)) : [null, [0]];
    cost = units === null ? tuning.ADDED_COST : cost + Math.min(units * tuning.COST_UNIT, tuning.HIGHEST_COST);
    return [Math.exp(weight * (tuning.USUAL_COST - cost)), [after, capitals]];
  }
  return { start: step([[0], 0], " ")[1], step };
}

// A spelling's probability is `blanked` when it ends in a blank, and `going` when in its last symbol.
const seen = (one) => one.blanked + one.going;
const score = (one) => seen(one) * one.factor;
const total = (spellings, measure) => spellings.reduce((sum, one) => sum + measure(one), 0);
const emptyBeam = (state) => [{ text: "", last: " ", blanked: 1, going: 0, factor: 1, state }];

function advanced(beam, blank, symbols, language, tuning) {
  const grown = new Map(beam.map((one) => [one.text, { ...one, blanked: seen(one) * blank, going: 0 }]));
  let floor = 0;
  for (const one of beam) {
    floor = Math.max(floor, score(one) * blank * tuning.NEGLIGIBLE);
    for (const [symbol, chance] of symbols) {
      let longer = seen(one) * chance;
      if (longer * one.factor <= floor) break;
      if (symbol === one.last) { // a repeat counts only after a blank, and of a space never
        if (symbol === " ") {
          grown.get(one.text).blanked += longer;
          continue;
        }
        grown.get(one.text).going += one.going * chance;
        longer = one.blanked * chance;
        if (longer * one.factor <= floor) continue;
      }
      const text = one.text + symbol;
      if (grown.has(text)) {
        grown.get(text).going += longer;
        continue;
      }
      const [gain, state] = language.step(one.state, symbol);
      grown.set(text, { text, last: symbol, blanked: 0, going: longer, factor: one.factor * gain, state });
      floor = Math.max(floor, longer * one.factor * gain * tuning.NEGLIGIBLE);
    }
  }
  const ranked = [...grown.values()].sort((one, other) => score(other) - score(one));
  return ranked.slice(0, tuning.WIDTH).filter((one) => score(one) >= tuning.NEGLIGIBLE * score(ranked[0]));
}

// The spellings of each stretch between two sure spaces, best first. `chances` has a row a step.
function stretches(chances, labels, language, tuning) {
  const steps = chances.map((row) => {
    const symbols = [...labels, UNKNOWN].map((symbol, column) => [symbol, row[column]]);
    const likely = symbols.filter(([, chance]) => chance > tuning.NEGLIGIBLE);
    return [likely.length ? row.at(-1) : 1, likely.sort(([, one], [, other]) => other - one)];
  });
  const found = [];
  let beam = emptyBeam(language.start);
  [...steps, [0, [[" ", 1]]]].forEach(([blank, symbols], step) => {
    beam = advanced(beam, blank, symbols, language, tuning);
    const isLast = step === steps.length;
    const ended = beam.filter((one) => one.last === " " && (one.text || isLast));
    if (symbols.some(([symbol]) => symbol === " ") && (isLast || total(ended, score) > tuning.SURE_SPACE * total(beam, score))) {
      found.push(ended);
      beam = emptyBeam(ended[0].state);
    }
  });
  return found;
}
