// edge/recognition/frames.py step for step, and grey_frame.py for white paper.
// An image is {width, height, data}, with ink in 0..1.

const INK_LEVEL = 0.25;
const OVERSAMPLING = 2;

function makeImage(width, height, valueAt) {
  const data = new Float32Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) data[y * width + x] = valueAt(x, y);
  }
  return { width, height, data };
}

function at(image, x, y, outside = 0) {
  const inside = x >= 0 && y >= 0 && x < image.width && y < image.height;
  return inside ? image.data[y * image.width + x] : outside;
}

const mapImage = (image, change) =>
  ({ ...image, data: image.data.map((value, index) => change(value, index)) });

// The strongest ink in each row and in each column.
function profiles(ink) {
  const rows = new Float32Array(ink.height);
  const columns = new Float32Array(ink.width);
  ink.data.forEach((value, index) => {
    const x = index % ink.width;
    const y = (index - x) / ink.width;
    rows[y] = Math.max(rows[y], value);
    columns[x] = Math.max(columns[x], value);
  });
  return [rows, columns];
}

const isInk = (value) => value > INK_LEVEL;
const inkedRange = (profile) => [profile.findIndex(isInk), profile.findLastIndex(isInk)];

function extent(profile) {
  const [first, last] = inkedRange(profile);
  const start = first + 1 - profile[first] - (profile[first - 1] ?? 0);
  const end = last + profile[last] + (profile[last + 1] ?? 0);
  return [Math.min(start, first + 0.5), Math.max(end, last + 0.501)];
}

function maxPool(ink, factor) {
  return makeImage(Math.ceil(ink.width / factor), Math.ceil(ink.height / factor), (x, y) => {
    let most = 0;
    for (let cell = 0; cell < factor * factor; cell++) {
      most = Math.max(most, at(ink, x * factor + (cell % factor), y * factor + Math.floor(cell / factor)));
    }
    return most;
  });
}

function penWidth(ink) {
  let outline = 0;
  for (let y = -1; y < ink.height; y++) {
    for (let x = -1; x < ink.width; x++) {
      const [a, b, c, d] = [at(ink, x, y), at(ink, x + 1, y), at(ink, x, y + 1), at(ink, x + 1, y + 1)];
      outline += Math.hypot(c + d - a - b, b + d - a - c) / 2;
    }
  }
  return (2 * ink.data.reduce((sum, value) => sum + value, 0)) / Math.max(outline, 1e-6);
}

// Scales the columns with a triangle filter and transposes, so that two calls scale both axes.
function resampled(ink, length, centre, scale) {
  const reach = Math.max(1, 1 / scale);
  return makeImage(ink.height, length, (y, index) => {
    const position = (index + 0.5 - length / 2) / scale + centre - 0.5;
    let [sum, total] = [0, 0];
    for (let x = Math.ceil(position - reach); x <= position + reach; x++) {
      sum += (reach - Math.abs(position - x)) * at(ink, x, y);
      total += reach - Math.abs(position - x);
    }
    return sum / total;
  });
}

const PLUS = [[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]];
const SQUARE = [...PLUS, [1, 1], [1, -1], [-1, 1], [-1, -1]];

const filtered = (ink, pick, offsets) =>
  makeImage(ink.width, ink.height, (x, y) =>
    pick(...offsets.map(([across, down]) => at(ink, x + across, y + down, at(ink, x, y)))));

function widened(ink, radius) {
  for (let step = 0; step < Math.min(Math.ceil(Math.abs(radius)), 4); step++) {
    const amount = Math.min(Math.abs(radius) - step, 1);
    const target = filtered(ink, radius > 0 ? Math.max : Math.min, step % 2 ? SQUARE : PLUS);
    const core = radius > 0 ? null : filtered(target, Math.max, SQUARE);
    ink = mapImage(ink, (value, index) =>
      value + (target.data[index] - value) * amount * (core ? core.data[index] ** 2 : 1));
  }
  return ink;
}

const cropped = (ink, left, top, right, bottom) =>
  makeImage(right - left, bottom - top, (x, y) => at(ink, x + left, y + top));

// The ink with a pixel around it, and the longer side of its box; or null if there is none.
function trimmed(whole) {
  const [[top, bottom], [left, right]] = profiles(whole).map(inkedRange);
  if (top < 0) return null;
  const ink = cropped(whole, Math.max(left - 1, 0), Math.max(top - 1, 0), Math.min(right + 2, whole.width), Math.min(bottom + 2, whole.height));
  return { ink, side: Math.max(bottom - top, right - left) + 1 };
}

function limited(ink, side, frame) {
  const factor = Math.floor(side / (frame.box * OVERSAMPLING));
  return factor > 1 ? maxPool(ink, factor) : ink;
}

function redrawn(ink, scale, width, frame) {
  const [[top, bottom], [left, right]] = profiles(ink).map(extent);
  const pen = penWidth(ink) * scale;
  let drawn = resampled(ink, width * OVERSAMPLING, (left + right) / 2, scale * OVERSAMPLING);
  drawn = resampled(drawn, frame.size * OVERSAMPLING, (top + bottom) / 2, scale * OVERSAMPLING);
  const full = Math.max(0.85 * drawn.data.reduce((most, value) => Math.max(most, value)), 1e-6);
  const wanted = Math.min(Math.max(pen, frame.thinnest_pen), frame.thickest_pen);
  drawn = widened(mapImage(drawn, (value) => Math.min(value / full, 1)), ((wanted - pen) * OVERSAMPLING) / 2);
  return makeImage(width, frame.size, (x, y) => {
    const block = [[0, 0], [1, 0], [0, 1], [1, 1]].map(([across, down]) => at(drawn, 2 * x + across, 2 * y + down));
    return Math.round((block.reduce((sum, value) => sum + value) * 255) / 4);
  });
}

const spans = (ink) => profiles(ink).map(extent).map(([start, end]) => end - start);

// Each of the three frames is a model's input, in 0..255, or null if there is no ink.
function frameCharacter(whole, frame) {
  const found = trimmed(whole);
  if (!found) return null;
  const ink = limited(found.ink, found.side, frame);
  const side = Math.max(...spans(ink));
  const scale = (frame.box - frame.thinnest_pen) / Math.max(side - penWidth(ink), side / 1.5);
  return redrawn(ink, scale, frame.size, frame);
}

function levelled(ink) {
  const columns = Array.from({ length: ink.width }, (_, x) =>
    [x, ...inkedRange(Array.from({ length: ink.height }, (_, y) => at(ink, x, y)))]).filter(([, top]) => top >= 0);
  const slopes = Array.from({ length: 61 }, (_, index) => (index - 30) / 100);
  const heights = slopes.map((slope) =>
    Math.max(...columns.map(([x, , bottom]) => bottom + 1 - slope * x)) - Math.min(...columns.map(([x, top]) => top - slope * x)));
  const least = Math.min(...heights);
  if (ink.width < 2 * least || least > 0.92 * heights[30]) return ink;
  const shift = (x) => Math.round(-slopes[heights.indexOf(least)] * x);
  const last = shift(ink.width - 1);
  return makeImage(ink.width, ink.height + Math.abs(last), (x, y) => at(ink, x, y - shift(x) + Math.min(last, 0)));
}

function frameLine(whole, frame) {
  const found = trimmed(whole);
  if (!found) return null;
  const level = levelled(found.ink);
  const ink = limited(level, Math.floor(spans(level)[0]), frame);
  const [[height, width], pen, step] = [spans(ink), penWidth(ink), frame.size >> 1];
  const scale = (frame.box - frame.thinnest_pen) / Math.max(height - pen, 3 * pen, width / 400);
  return redrawn(ink, scale, Math.ceil((width * scale) / step + 1) * step, frame);
}

// A line is cut out with margins, as from a photo. A dash is not blown up to full height.
function frameText(whole, format) {
  const ink = trimmed(whole)?.ink;
  if (!ink) return null;
  const across = Math.round(0.3 * ink.height);
  const down = Math.round(Math.max(0.12 * ink.height, (format.height - ink.height) / 2));
  return frameCrop(cropped(ink, -across, -down, ink.width + across, ink.height + down), format);
}

function frameCrop(crop, { height, margin }) {
  const width = Math.max(Math.round((crop.width * height) / crop.height), 1);
  const ink = resampled(resampled(crop, width, crop.width / 2, width / crop.width), height, crop.height / 2, height / crop.height);
  const full = Math.max(ink.data.toSorted().at(-Math.ceil(0.004 * ink.data.length)), 20 / 255);
  return makeImage(8 * Math.ceil((width + 2 * margin) / 8), height, (x, y) =>
    Math.round(255 * Math.min(at(ink, x - margin, y) / full, 1)));
}
