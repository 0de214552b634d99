// The drawing pad, the reading, and the collection of corrected drawings.

const $ = (id) => document.getElementById(id);
const { manifest, weights, card } = JSON.parse($("model").textContent);
const pad = $("pad");
const pen = pad.getContext("2d", { willReadFrequently: true });
const SHOWN_CANDIDATES = 3;
const STORE = `keras-handwriting ${JSON.stringify(card.labels)}`;

let network = null;
let strokes = [];
let pointer = null;
let collected = [];

const fromBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function paint() {
  Object.assign(pen, { fillStyle: "white", strokeStyle: "black", lineCap: "round", lineJoin: "round" });
  pen.fillRect(0, 0, pad.width, pad.height);
  const points = strokes.flat();
  const span = (axis) => Math.max(...points.map((p) => p[axis])) - Math.min(...points.map((p) => p[axis]));
  // A broad pen would fill the loops of small writing.
  pen.lineWidth = Math.min(Math.max(span(0), span(1)) / 14 + 3, pad.width / 36);
  for (const stroke of strokes) {
    pen.beginPath();
    pen.moveTo(stroke[0][0] - 0.01, stroke[0][1]);
    for (const point of stroke) pen.lineTo(...point);
    pen.stroke();
  }
}

// The ranked candidates and the frame, as edge would find them for the pad's image.
function readPad() {
  const { data } = pen.getImageData(0, 0, pad.width, pad.height);
  const ink = makeImage(pad.width, pad.height, (x, y) => 1 - data[4 * (y * pad.width + x)] / 255);
  const frame = frameCharacter(ink, card.frame);
  if (!frame) return { frame, ranked: [] };
  const logits = tf.tidy(() =>
    Array.from(network.predict(tf.tensor(frame.data, [1, frame.height, frame.width, 1])).dataSync()));
  const rivals = card.rejects ? [...logits, 0] : logits;
  const powers = rivals.map((logit) => Math.exp((logit - Math.max(...rivals)) / card.temperature));
  const total = powers.reduce((sum, power) => sum + power);
  const ranked = card.labels.map((label, index) => ({ label, confidence: powers[index] / total }));
  return { frame, ranked: ranked.sort((one, other) => other.confidence - one.confidence) };
}

function showFrame(frame) {
  const picture = new ImageData(card.frame.size, card.frame.size);
  picture.data.forEach((_, index) => {
    picture.data[index] = index % 4 === 3 ? 255 : (frame?.data[index >> 2] ?? 0);
  });
  $("frame").getContext("2d").putImageData(picture, 0, 0);
}

function candidateRow({ label, confidence }) {
  const row = element("li");
  const bar = Object.assign(element("progress"), { value: confidence });
  row.append(element("bdi", label), bar, element("span", `${Math.floor(100 * confidence)}%`));
  return row;
}

function update() {
  paint();
  for (const button of [$("undo"), $("clear"), ...$("labels").children]) button.disabled = !strokes.length;
  if (!network) return;
  const { frame, ranked } = readPad();
  const [best] = ranked;
  const state = !best ? "empty" : best.confidence >= card.threshold ? "sure" : "unsure";
  $("reading").className = state;
  $("reading").textContent = { empty: "Draw one character", sure: best?.label, unsure: "unsure" }[state];
  $("candidates").replaceChildren(...ranked.slice(0, SHOWN_CANDIDATES).map(candidateRow));
  showFrame(frame);
}

function setStrokes(next) {
  [strokes, pointer] = [next, null];
  update();
}

function place(event) {
  const box = pad.getBoundingClientRect();
  const inside = (share) => Math.min(Math.max(share, 0.03), 0.97);
  return [inside((event.clientX - box.left) / box.width) * pad.width, inside((event.clientY - box.top) / box.height) * pad.height];
}

pad.onpointerdown = (event) => {
  if (pointer !== null || event.button !== 0) return;
  pointer = event.pointerId;
  pad.setPointerCapture(pointer);
  strokes.push([place(event)]);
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
$("undo").onclick = () => setStrokes(strokes.slice(0, -1));
$("clear").onclick = () => setStrokes([]);

// The collection lives in this browser's storage, so that a reload or a second tab loses nothing.
let storageWorks = true;
function changeCollected(change = (drawings) => drawings) {
  try {
    if (storageWorks) collected = JSON.parse(localStorage.getItem(STORE)) ?? [];
  } catch {
    storageWorks = false;
  }
  collected = change(collected);
  try {
    localStorage.setItem(STORE, JSON.stringify(collected));
  } catch {
    storageWorks = false;
  }
  $("collected").replaceChildren(...collected.map(thumbnail));
  $("download").disabled = !collected.length;
  $("download").textContent = `Download drawings (${collected.length})`;
  $("unsaved").hidden = storageWorks;
}

function thumbnail({ label, image }) {
  const button = Object.assign(element("button"), { title: "Remove this drawing" });
  button.append(Object.assign(element("img"), { src: image, alt: "" }), element("bdi", label));
  button.onclick = () => changeCollected((drawings) => drawings.filter((one) => one.image !== image));
  return button;
}

for (const label of card.labels) {
  const button = $("labels").appendChild(element("button", label));
  button.onclick = () => {
    const image = pad.toDataURL("image/png");
    changeCollected((drawings) => [...drawings, { label, image }]);
    setStrokes([]);
  };
}

$("download").onclick = () => {
  changeCollected();
  // As in edge's CSV, an apostrophe keeps a spreadsheet from running a label. `train` takes it off.
  const cell = (label) => `"${label.replace(/^(?=[-=+@])/, "'").replaceAll('"', '""')}"`;
  const rows = collected.map(({ label }, index) => `${index + 1}.png,${cell(label)}\n`);
  const files = collected.map(({ image }, index) => [`${index + 1}.png`, fromBase64(image.split(",")[1])]);
  files.push(["labels.csv", new TextEncoder().encode(`path,label\n${rows.join("")}`)]);
  Object.assign(element("a"), { href: URL.createObjectURL(zip(files)), download: "drawings.zip" }).click();
};

async function start() {
  $("frame").width = $("frame").height = card.frame.size;
  changeCollected();
  update();
  if (!window.tf) {
    $("reading").textContent = "TensorFlow.js did not load. Go online, or export the page with --tfjs.";
    return;
  }
  await tf.setBackend("cpu"); // the networks are small, and phones' GPUs round differently
  network = await tf.loadLayersModel(tf.io.fromMemory({
    modelTopology: manifest.modelTopology,
    weightSpecs: manifest.weightsManifest[0].weights,
    weightData: fromBase64(weights).buffer,
  }));
  update();
}

start();
