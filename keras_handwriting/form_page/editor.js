// Fields are kept as the form file has them. A box is [left, top, right, bottom] in the reference's pixels.

const byId = (id) => document.getElementById(id);
const { name: fileName, form, pages, smallest } = JSON.parse(byId("data").textContent);
const TAKES = { pattern: ["number", "text"], choices: ["choice"], model: ["number", "text", "choice"] };
const KINDS = [...byId("kind").options].map((option) => option.value);
let [fields, chosen, pageNumber, zoom, saved] = [form.fields, null, 1, 1, JSON.stringify(form.fields)];
const earlier = [];

const page = () => pages[pageNumber - 1];
const pageOf = (field) => field.page ?? 1;
const area = ([left, top, right, bottom]) => Math.max(right - left, 0) * Math.max(bottom - top, 0);
const shared = (one, other) => area(one.map((edge, side) => (side < 2 ? Math.max : Math.min)(edge, other[side])));
const within = (value, low, high) => Math.min(Math.max(value, low), high);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function remember() {
  const now = JSON.stringify(fields);
  if (earlier.at(-1) !== now) earlier.push(now);
}

function replaceFields(others) {
  remember();
  fields = others;
  choose(null);
}

// The reading of the box that was tried nearest to this one, or else the words that lie in it.
function trialOf({ box, kind }) {
  const likeness = (tried) => shared(box, tried.box) / (area(box) + area(tried.box) - shared(box, tried.box));
  const nearest = page().boxes.reduce((best, tried) => (likeness(tried) > (best ? likeness(best) : 0.5) ? tried : best), null);
  if (nearest) return nearest[kind] ?? nearest.text;
  const words = page().words.filter((word) => kind !== "checkbox" && shared(box, word.box) > area(word.box) / 2);
  return { text: words.map((word) => word.text).join(" "), reason: words.find((word) => word.reason)?.reason };
}

function show() {
  const { width, height } = page();
  byId("boxes").replaceChildren(...fields.filter((field) => pageOf(field) === pageNumber).map((field) => {
    const [left, top, right, bottom] = field.box.map((edge, side) => (100 * edge) / (side % 2 ? height : width));
    const box = element("div", { className: field === chosen ? "field chosen" : "field", field },
      element("span", {}, field.name), element("div", { className: "handle" }));
    box.style.inset = `${top}% ${100 - right}% ${100 - bottom}% ${left}%`;
    return box;
  }));
  byId("list").replaceChildren(...fields.map((field) =>
    element("button", { ariaPressed: field === chosen, onclick: () => reveal(field) }, field.name || "(no name)")));
  byId("undo").disabled = !earlier.length;
  byId("details").hidden = !chosen;
  if (!chosen) return;
  for (const key in TAKES) byId(key).parentElement.hidden = !TAKES[key].includes(chosen.kind);
  const { text, reason } = trialOf(chosen);
  const doubt = reason ? ` (unsure: ${reason})` : "";
  byId("trial").replaceChildren(...(text || reason ? ["Trial reading: ", element("b", {}, text), doubt] : ["Nothing is read here."]));
}

function choose(field) {
  chosen = field;
  for (const key of ["name", "kind", "pattern", "model"]) byId(key).value = field?.[key] ?? "";
  byId("choices").value = (field?.choices ?? []).join("\n");
  show();
}

function turnTo(number) {
  byId("page").value = pageNumber = within(number, 1, pages.length);
  byId("stage").firstChild.src = `data:image/jpeg;base64,${page().image}`;
}

function reveal(field) {
  turnTo(pageOf(field));
  choose(field);
  document.querySelector(".chosen")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  byId("name").select();
  byId("name").focus();
}

function pointOf({ clientX, clientY }) {
  const [frame, { width, height }] = [byId("stage").getBoundingClientRect(), page()];
  return [[clientX - frame.left, frame.width, width], [clientY - frame.top, frame.height, height]]
    .map(([offset, shown, size]) => Math.round(within((offset / shown) * size, 0, size)));
}

const between = ([x, y], [otherX, otherY]) => [Math.min(x, otherX), Math.min(y, otherY), Math.max(x, otherX), Math.max(y, otherY)];

function moved(box, across, down) {
  const steps = [within(across, -box[0], page().width - box[2]), within(down, -box[1], page().height - box[3])];
  return box.map((edge, side) => edge + steps[side % 2]);
}

function newField(point) {
  let number = fields.length + 1;
  while (fields.some((field) => field.name === `field_${number}`)) number++;
  return { name: `field_${number}`, box: [...point, ...point], kind: chosen?.kind ?? "number", ...(pageNumber > 1 && { page: pageNumber }) };
}

byId("stage").onpointerdown = (down) => {
  if (!down.isPrimary || down.button) return;
  const [stage, start, old] = [byId("stage"), pointOf(down), down.target.closest(".field")?.field];
  const [field, before, isResized] = [old ?? newField(start), old?.box, down.target.className === "handle"];
  let isDragged = false;
  stage.setPointerCapture(down.pointerId);
  choose(old ?? null);
  stage.onpointermove = (event) => {
    if (!event.isPrimary || (!isDragged && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < 4)) return;
    if (!isDragged) remember();
    if (!isDragged && !old) fields.push(field);
    isDragged = true;
    const point = pointOf(event);
    const [across, downward] = [point[0] - start[0], point[1] - start[1]];
    if (!old) field.box = between(start, point);
    else if (isResized) field.box = between(before, [within(before[2] + across, 0, page().width), within(before[3] + downward, 0, page().height)]);
    else field.box = moved(before, across, downward);
    choose(field);
  };
  stage.onpointerup = stage.onpointercancel = (event) => {
    stage.onpointermove = stage.onpointerup = stage.onpointercancel = null;
    const isTiny = Math.min(field.box[2] - field.box[0], field.box[3] - field.box[1]) < smallest;
    if (isDragged && (isTiny || event.type === "pointercancel")) undo();
    else if (isDragged && !old && event.pointerType === "mouse") reveal(field);
  };
};

function undo() {
  if (!earlier.length) return;
  fields = JSON.parse(earlier.pop());
  choose(null);
}

function problemOf(field) {
  const { width, height } = pages[pageOf(field) - 1] ?? {};
  if (!field.name.trim()) return "needs a name";
  if (fields.some((other) => other !== field && other.name.trim().normalize() === field.name.trim().normalize())) return "has the name of another field";
  if (field.kind === "choice" && !field.choices?.length) return "needs its choices";
  if (!(shared(field.box, [0, 0, width, height]) === area(field.box))) return "lies outside the sheet";
}

function save() {
  const faulty = fields.find(problemOf);
  byId("problem").textContent = faulty ? `Not saved: the field “${faulty.name}” ${problemOf(faulty)}.` : "";
  if (faulty) return reveal(faulty);
  const used = (field) => Object.entries(field).filter(([key, value]) => !TAKES[key] || (TAKES[key].includes(field.kind) && value?.length));
  const lines = fields.map((field) => `  ${JSON.stringify(Object.fromEntries(used(field)))}`).join(",\n");
  const text = `{"format_version": ${form.format_version}, "reference": ${JSON.stringify(form.reference)}, "fields": [\n${lines}\n]}\n`;
  element("a", { href: URL.createObjectURL(new Blob([text], { type: "application/json" })), download: fileName }).click();
  saved = JSON.stringify(fields);
}

const isField = (field) => typeof field?.name === "string" && KINDS.includes(field.kind) && field.box?.length === 4 && field.box.every(Number.isFinite);

byId("file").onchange = async ({ target }) => {
  const [file] = target.files;
  try {
    const opened = JSON.parse(await file.text());
    if (opened.format_version !== form.format_version || !opened.fields?.every(isField)) throw new Error("it is no form file of this version");
    replaceFields(opened.fields);
    byId("problem").textContent = opened.reference === form.reference ? "" : `${file.name} was made for ${opened.reference}; check its boxes.`;
  } catch (error) {
    byId("problem").textContent = `${file.name} was not opened: ${error.message}.`;
  }
  target.value = "";
};

for (const key of ["name", "kind", "pattern", "model", "choices"]) {
  byId(key).oninput = ({ target: { value } }) => {
    chosen[key] = key === "choices" ? value.split("\n").map((line) => line.trim()).filter(Boolean) : value;
    show();
  };
  byId(key).onbeforeinput = () => earlier.length || remember();
}
byId("name").onkeydown = ({ key }) => {
  if (key === "Enter") reveal(fields[(fields.indexOf(chosen) + 1) % fields.length]);
};
byId("remove").onclick = () => replaceFields(fields.filter((field) => field !== chosen));
byId("clear").onclick = () => replaceFields(fields.filter((field) => pageOf(field) !== pageNumber));
byId("undo").onclick = undo;
byId("save").onclick = save;
byId("open").onclick = () => byId("file").click();
byId("page").onchange = ({ target }) => {
  turnTo(Number(target.value));
  choose(null);
};
for (const [id, factor] of [["smaller", 1 / 1.5], ["larger", 1.5]]) {
  byId(id).onclick = () => (byId("stage").style.width = `${100 * (zoom = within(zoom * factor, 0.4, 8))}%`);
}
addEventListener("keydown", (event) => {
  const step = { ArrowLeft: [-2, 0], ArrowRight: [2, 0], ArrowUp: [0, -2], ArrowDown: [0, 2] }[event.key];
  if (!chosen || event.target.matches("input, select, textarea") || !(step || event.key === "Delete")) return;
  event.preventDefault();
  if (!step) return byId("remove").click();
  remember();
  chosen.box = moved(chosen.box, ...step);
  show();
});
addEventListener("beforeunload", (event) => JSON.stringify(fields) !== saved && event.preventDefault());
turnTo(1);
show();
