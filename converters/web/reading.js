// What each kind of model is shown, and how its logits become candidates, as in edge/recognition/.

const wordsOf = (text) => text.split(" ").filter(Boolean);

// direction.py's reordered, for a line that runs from the right.
function asTyped(seen) {
  if (!/(?=\p{L})[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff]/u.test(seen)) return seen;
  const mirrored = (sign) => ")(][}{><»«"["()[]{}<>«»".indexOf(sign)] ?? sign;
  const runs = seen.match(/(?:\p{N}+ )*\p{N}*[A-Za-z][A-Za-z\p{N}]*(?:[ .,:/+-]+[A-Za-z\p{N}]+)*|\p{N}(?:[.,:/+-]?\p{N})*|.\p{M}*/gu);
  return runs.reverse().map(mirrored).join("");
}

function rankedClasses(logits, card) {
  const chances = softmax(card.rejects ? [...logits.data, 0] : logits.data, card.temperature);
  const ranked = card.labels.map((text, index) => ({ text, confidence: chances[index] }));
  return ranked.sort((one, other) => other.confidence - one.confidence);
}

// words.py's words_in and Word.confidence, for each stretch's best spelling.
function wordConfidences(found, weights, { SUREST }) {
  function logOdds(chance) {
    const bounded = Math.min(Math.max(chance, 1 - SUREST), SUREST);
    return Math.log(bounded / (1 - bounded));
  }
  const length = (text) => [...text].length;
  const clarity = total(found, ([best]) => Math.log(seen(best) + 1e-9)) / Math.max(total(found, ([best]) => length(best.text)), 1);
  return found.flatMap((stretch) => wordsOf(stretch[0].text).map((word) => {
    const agreeing = stretch.filter((one) => ` ${one.text}`.includes(` ${word} `));
    const evidence = [
      1,
      logOdds(total(agreeing, seen)),
      logOdds(total(agreeing, score) / total(stretch, score)),
      Math.log(stretch[0].factor) / length(stretch[0].text),
      logOdds(Math.exp(clarity)),
      Math.log(length(word)),
    ];
    return 1 / (1 + Math.exp(-evidence.reduce((sum, value, index) => sum + value * weights[index], 0)));
  }));
}

// words.py's best_known.
function bestKnown(stretch, { RIVAL }) {
  const [best] = stretch;
  const isRival = (one) => one.text && !one.text.includes(UNKNOWN) && seen(one) > RIVAL * seen(best);
  return (best.text.includes(UNKNOWN) && stretch.find(isRival)) || best;
}

// A model without a `text` format has no space, so its line is one stretch, as sure as its string.
function rankedLines(logits, card, language, tuning) {
  const margin = Math.floor((card.text?.margin ?? 0) / tuning.PIXELS_PER_STEP);
  const chances = rowsOf(logits).map((row, step) => {
    const own = softmax(row, card.temperature);
    const isBlank = step < margin && own.at(-1) > tuning.RATHER_BLANK;
    return isBlank ? own.map((_, column) => Number(column === own.length - 1)) : own;
  });
  const found = stretches(chances, card.labels, language, tuning);
  const product = (values) => values.reduce((all, value) => all * value, 1);
  const joined = (choose) => found.map((stretch) => choose(stretch, tuning).text).join("");
  const spelled = card.text
    ? [[joined(([best]) => best), product(wordConfidences(found, card.text.confidence, tuning)), joined(bestKnown)]]
    : found[0].map((one) => [one.text, seen(one)]);
  return spelled.map(([text, confidence, guess = text]) => ({
    text: asTyped(wordsOf(guess.replaceAll(UNKNOWN, "")).join(" ")),
    confidence: text.includes(UNKNOWN) || !(card.text ? /[\p{L}\p{N}]/u : /[^-., ]/).test(text) ? 0 : confidence,
  }));
}

// A function from ink to its frame, or null, and its candidates, best first.
function loadReader({ card, manifest, weights, ngram, tuning }) {
  const network = loadNetwork(manifest, fromBase64(weights));
  const arrays = Object.entries(ngram?.arrays ?? {}).map(([name, text]) => [name, fromBase64(text)]);
  const language = ngram
    ? loadNGram({ ...ngram, ...Object.fromEntries(arrays) }, card.text.language_weight, tuning)
    : NO_LANGUAGE;
  const isLine = card.task === "line";
  const rank = (logits) => (isLine ? rankedLines(logits, card, language, tuning) : rankedClasses(logits, card));
  function read(ink) {
    const frame = card.text ? frameText(ink, card.text) : (isLine ? frameLine : frameCharacter)(ink, card.frame);
    return { frame, ranked: frame ? rank(network({ shape: [frame.height, frame.width, 1], data: frame.data })) : [] };
  }
  return { network, rank, read };
}
