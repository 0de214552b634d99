// The list of cells to check. It holds a few at a time, so its speed does not depend on their number.

const SHOWN = 40;
const byId = (id) => document.getElementById(id);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const jpeg = (text) => `data:image/jpeg;base64,${text}`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const [blocks, overviews, settings] = [[], [], {}];
for (const script of byId("records").children) {
  const record = JSON.parse(script.textContent);
  if (record.block) blocks.push({ ...record, rows: [] });
  if (record.row) blocks.at(-1).rows.push(record.row);
  if (record.overview) overviews.push(record.overview);
  Object.assign(settings, record.settings);
}
byId("records").remove();

const rows = blocks.flatMap((block) => block.rows.slice(block.isHeaded ? 1 : 0));
const cells = rows.flat().filter((item) => isCell(item) && item.where);
cells.forEach((cell, number) => (cell.number = number));
const lists = { all: cells, doubtful: cells.filter((cell) => cell.reason).sort((one, other) => one.confidence - other.confidence) };
let [list, first, current] = [lists.doubtful, 0, null];

// Each edit is stored alone, so that two tabs cannot undo each other's.
const keyOf = (cell) => `review ${settings.key.slice(0, 16)} ${cell.number}`;

function stored(action) {
  try {
    action(localStorage);
  } catch {
    byId("unsaved").hidden = false;
  }
}

const loadEdits = () => stored((storage) => cells.forEach((cell) => (cell.edit = storage.getItem(keyOf(cell)) ?? undefined)));

function edit(cell, text) {
  cell.edit = text;
  stored((storage) => (text === undefined ? storage.removeItem(keyOf(cell)) : storage.setItem(keyOf(cell), text)));
  showState();
}

function showState() {
  const left = lists.doubtful.filter(isDoubtful).length;
  byId("status").textContent = left ? `${count(left, "cell")} left to check.` : "No doubtful cell is left.";
  for (const model of ["numbers", "text"]) {
    const number = teachable(cells, model).length;
    Object.assign(byId(model), { textContent: `Corrections for ${model} (${number})`, disabled: !number });
  }
  [...byId("cells").children].forEach((item, index) => {
    const cell = list[first + index];
    item.className = cell.edit !== undefined ? "checked" : cell.reason ? "doubtful" : "";
  });
}

function itemOf(cell, index) {
  const input = element("input", { value: textOf(cell), ariaLabel: cell.where, spellcheck: false, autocomplete: "off", autocapitalize: "off" });
  function confirm() {
    edit(cell, input.value.trim());
    goTo(index + 1);
  }
  function takeBack() {
    input.value = cell.text;
    edit(cell, undefined);
  }
  const moves = { ArrowDown: 1, ArrowUp: -1, PageDown: SHOWN, PageUp: -SHOWN };
  input.oninput = () => edit(cell, input.value.trim());
  input.onfocus = () => showPlace(cell);
  input.onkeydown = (event) => {
    if (event.isComposing) return;
    if (event.key === "Enter") confirm();
    else if (event.key === "Escape") takeBack();
    else if (event.key in moves) goTo(index + moves[event.key]);
    else return;
    event.preventDefault();
  };
  const picture = cell.view ? element("img", { src: jpeg(cell.view), alt: "", onclick: () => input.focus() }) : element("span");
  const button = element("button", { textContent: "✓", ariaLabel: "Confirm", tabIndex: -1, onclick: confirm });
  const reason = cell.reason ? [" · ", element("b", { textContent: cell.reason })] : [];
  return element("li", {}, picture, input, button, element("small", {}, element("bdi", {}, cell.where), ...reason));
}

function showList(start) {
  first = start;
  const shown = list.slice(first, first + SHOWN);
  byId("cells").replaceChildren(...shown.map((cell, index) => itemOf(cell, first + index)));
  byId("paging").style.display = list.length > SHOWN ? "" : "none";
  byId("range").textContent = `${first + 1} to ${first + shown.length} of ${list.length.toLocaleString("en")}`;
  [byId("earlier").disabled, byId("later").disabled] = [!first, first + SHOWN >= list.length];
  for (const name in lists) byId(name).ariaPressed = lists[name] === list;
  showState();
}

function goTo(wanted) {
  const index = Math.max(Math.min(wanted, list.length - 1), 0);
  if (index < first || index >= first + SHOWN) showList(index - (index % SHOWN));
  const item = byId("cells").children[index - first];
  item?.querySelector("input").focus({ preventScroll: true });
  item?.querySelector("input").select();
  item?.scrollIntoView({ block: "nearest" });
}

function showPlace(cell) {
  current = cell;
  byId("sheet").style.display = cell.place ? "" : "none";
  if (!cell.place) return;
  byId("sheet").firstChild.src = jpeg(overviews[cell.overview]);
  const [left, top, right, bottom] = cell.place.map((share) => 100 * share);
  byId("place").style.inset = `${top}% ${100 - right}% ${100 - bottom}% ${left}%`;
}

function choose(chosen, cell) {
  list = chosen;
  showList(0);
  goTo(list.indexOf(cell));
}

function download(blob, name) {
  const link = element("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

byId("sheet").firstChild.onclick = ({ offsetX, offsetY, target }) => {
  const [x, y] = [offsetX / target.clientWidth, offsetY / target.clientHeight];
  const cell = cells.find(({ overview, place }) =>
    overview === current.overview && place[0] <= x && x < place[2] && place[1] <= y && y < place[3]);
  if (cell) choose(list.includes(cell) ? list : lists.all, cell);
};
for (const name in lists) {
  byId(name).textContent = `${name === "all" ? "All cells" : "Doubtful cells"} (${lists[name].length.toLocaleString("en")})`;
  byId(name).onclick = () => choose(lists[name], current);
}
for (const model of ["numbers", "text"]) {
  byId(model).onclick = () => download(correctionsOf(teachable(cells, model)), `corrections-${model}.zip`);
}
byId("xlsx").onclick = () => download(xlsxOf(blocks, settings), `${settings.title}-checked.xlsx`);
byId("csv").onclick = () => download(csvOf(blocks), `${settings.title}-checked.csv`);
byId("earlier").onclick = () => goTo(first - SHOWN);
byId("later").onclick = () => goTo(first + SHOWN);
addEventListener("storage", () => {
  loadEdits();
  showList(first);
});

const problems = rows.filter((row) => typeof row.at(-1) === "string" && row.at(-1));
byId("problems").hidden = !problems.length;
byId("problems").firstChild.textContent = `${count(problems.length, "sheet")} could not be read in full`;
byId("problems").lastChild.append(...problems.map((row) => element("li", {}, row.at(-1).startsWith(row[0]) ? row.at(-1) : `${row[0]}: ${row.at(-1)}`)));
document.title = byId("title").textContent = `Review of ${settings.title}`;
loadEdits();
choose(lists.doubtful.length ? lists.doubtful : lists.all, lists.doubtful.find(isDoubtful));
