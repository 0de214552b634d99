// edge/recognition/frames.py's frame_character, step for step. An image is {width, height, data}, with ink in 0..1.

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

// The model's input, in 0..255, or null if there is no ink.
function frameCharacter(whole, frame) {
  const [[firstRow, lastRow], [firstColumn, lastColumn]] = profiles(whole).map(inkedRange);
  if (firstRow < 0) return null;
  const [cropLeft, cropTop] = [Math.max(firstColumn - 1, 0), Math.max(firstRow - 1, 0)];
  let ink = makeImage(
    Math.min(lastColumn + 2, whole.width) - cropLeft,
    Math.min(lastRow + 2, whole.height) - cropTop,
    (x, y) => at(whole, x + cropLeft, y + cropTop),
  );
  const longest = Math.max(lastRow - firstRow, lastColumn - firstColumn) + 1;
  const factor = Math.floor(longest / (frame.box * OVERSAMPLING));
  if (factor > 1) ink = maxPool(ink, factor);

  const [[top, bottom], [left, right]] = profiles(ink).map(extent);
  const side = Math.max(bottom - top, right - left);
  const pen = penWidth(ink);
  const scale = (frame.box - frame.thinnest_pen) / Math.max(side - pen, side / 1.5);
  let drawn = ink;
  for (const centre of [(left + right) / 2, (top + bottom) / 2]) {
    drawn = resampled(drawn, frame.size * OVERSAMPLING, centre, scale * OVERSAMPLING);
  }
  const full = Math.max(0.85 * drawn.data.reduce((most, value) => Math.max(most, value)), 1e-6);
  const wanted = Math.min(Math.max(pen * scale, frame.thinnest_pen), frame.thickest_pen);
  drawn = widened(mapImage(drawn, (value) => Math.min(value / full, 1)), ((wanted - pen * scale) * OVERSAMPLING) / 2);
  return makeImage(frame.size, frame.size, (x, y) => {
    const block = [[0, 0], [1, 0], [0, 1], [1, 1]].map(([across, down]) => at(drawn, 2 * x + across, 2 * y + down));
    return Math.round((block.reduce((sum, value) => sum + value) * 255) / 4);
  });
}
