// The page itself: the pad, the reading, and the list of corrected drawings.

const $ = (id) => document.getElementById(id);
const model = JSON.parse($("model").textContent);
const { card } = model;
const isLine = card.task === "line";
const reader = loadReader(model);
const collection = openCollection(model);
const pad = $("pad");
const pen = pad.getContext("2d", { willReadFrequently: true });
const SHOWN_CANDIDATES = 3;
const LINE_PAUSE = 400; // milliseconds without a stroke, since reading a line holds up the pen

let strokes = [];
let pointer = null;
let pending = null;
const earlier = []; // what Undo goes back to
const removed = new Map(); // these keep their places until a reload, so that they can be put back

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function paint() {
  Object.assign(pen, { fillStyle: "white", strokeStyle: "black", lineCap: "round", lineJoin: "round" });
  pen.fillRect(0, 0, pad.width, pad.height);
  const points = strokes.flat();
  const span = (axis) => Math.max(...points.map((p) => p[axis])) - Math.min(...points.map((p) => p[axis]));
  // A broad pen would fill the loops of small writing.
  pen.lineWidth = Math.min((isLine ? span(1) / 2 : Math.max(span(0), span(1))) / 14 + 3, pad.height / 36);
  for (const stroke of strokes) {
    pen.beginPath();
    pen.moveTo(stroke[0][0] - 0.01, stroke[0][1]);
    for (const point of stroke) pen.lineTo(...point);
    pen.stroke();
  }
}

function showFrame(frame) {
  const picture = new ImageData(frame?.width ?? (isLine ? 4 : 1), frame?.height ?? 1);
  picture.data.forEach((_, index) => {
    picture.data[index] = index % 4 === 3 ? 255 : (frame?.data[index >> 2] ?? 0);
  });
  Object.assign($("frame"), { width: picture.width, height: picture.height }).getContext("2d").putImageData(picture, 0, 0);
}

function candidateRow({ text, confidence }) {
  const row = element("li");
  const bar = Object.assign(element("progress"), { value: confidence });
  row.append(element("bdi", text), bar, element("span", `${Math.floor(100 * confidence)}%`));
  return row;
}

function showReading() {
  const { data } = pen.getImageData(0, 0, pad.width, pad.height);
  const { frame, ranked } = reader.read(makeImage(pad.width, pad.height, (x, y) => 1 - data[4 * (y * pad.width + x)] / 255));
  const [best] = ranked;
  const state = !best ? "empty" : best.confidence >= card.threshold ? "sure" : "unsure";
  const empty = isLine ? "Write one line" : "Draw one character";
  $("reading").className = state;
  $("reading").textContent = { empty, sure: best?.text, unsure: "unsure" }[state];
  $("candidates").replaceChildren(...ranked.slice(0, SHOWN_CANDIDATES).map(candidateRow));
  showFrame(frame);
}

function setStrokes(next) {
  [strokes, pointer] = [next, null];
  paint();
  for (const button of [$("clear"), ...$("labels").querySelectorAll("button")]) button.disabled = !strokes.length;
  $("undo").disabled = !earlier.length;
  clearTimeout(pending);
  if (isLine && strokes.length) pending = setTimeout(showReading, LINE_PAUSE);
  else showReading();
}

function place(event) {
  const box = pad.getBoundingClientRect();
  const inside = (share) => Math.min(Math.max(share, 0.03), 0.97);
  return [inside((event.clientX - box.left) / box.width) * pad.width, inside((event.clientY - box.top) / box.height) * pad.height];
}

pad.onpointerdown = (event) => {
  if (pointer !== null || event.button !== 0) return;
  clearTimeout(pending);
  pointer = event.pointerId;
  pad.setPointerCapture(pointer);
  earlier.push(strokes);
  strokes = [...strokes, [place(event)]];
  paint();
};
pad.onpointermove = (event) => {
  if (event.pointerId !== pointer) return;
  strokes.at(-1).push(place(event));
  paint();
};
pad.onpointerup = pad.onpointercancel = (event) => {
  if (event.pointerId === pointer) setStrokes(strokes);
};
$("undo").onclick = () => setStrokes(earlier.pop());
$("clear").onclick = () => {
  earlier.push(strokes);
  setStrokes([]);
};

function download(drawings) {
  Object.assign(element("a"), { href: URL.createObjectURL(drawingsZip(drawings)), download: "drawings.zip" }).click();
}

function thumbnail(drawing) {
  const isRemoved = removed.has(drawing.id);
  const item = element("li", "", isRemoved ? "removed" : "");
  const button = element("button", isRemoved ? "Put back" : "Remove");
  button.onclick = (event) => {
    if (event.detail > 1) return; // the second half of a double click
    if (removed.delete(drawing.id)) {
      collection.add(drawing);
    } else {
      removed.set(drawing.id, drawing);
      collection.remove(drawing);
    }
    showCollection();
  };
  item.append(Object.assign(element("img"), { src: drawing.image, alt: "" }), element("bdi", drawing.label), button);
  return item;
}

function showCollection() {
  const drawings = collection.drawings();
  const shown = [...drawings, ...removed.values()].sort((one, other) => one.id - other.id);
  $("collected").replaceChildren(...shown.map(thumbnail));
  $("download").disabled = !drawings.length;
  $("download").textContent = `Download drawings (${drawings.length})`;
  $("unsaved").hidden = collection.isSaved;
  $("namesakes").replaceChildren(...collection.ofNamesakes().map((others) => Object.assign(
    element("button", `Download those for another model of this name (${others.length})`),
    { onclick: () => download(others) },
  )));
}

function collect(label) {
  collection.add({ id: Date.now() + Math.random(), label, image: pad.toDataURL("image/png") });
  earlier.length = 0;
  setStrokes([]);
  showCollection();
}

if (isLine) {
  $("labels").onsubmit = (event) => {
    event.preventDefault();
    collect($("text").value.trim());
    $("text").value = "";
  };
} else {
  $("labels").append(...card.labels.map((label) => Object.assign(element("button", label), { onclick: () => collect(label) })));
}
$("download").onclick = () => download(collection.drawings());
window.onstorage = showCollection;

setStrokes([]);
showCollection();
