// The corrected table, laid out as edge/outputs/spreadsheets.py does, and the corrections to train on.
// A row's item is a label, a number, or a cell: {text, reason, edit}, where an edit ends the doubt.

const isCell = (item) => typeof item === "object";
const textOf = (item) => (isCell(item) ? item.edit ?? item.text : String(item));
const isDoubtful = (item) => isCell(item) && Boolean(item.reason) && item.edit === undefined;
const utf8 = (text) => new TextEncoder().encode(text);
const csvRow = (texts) => texts.map((text) => (/[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text)).join(",") + "\r\n";

function csvOf(blocks) {
  const safe = (text) => (/^(\s*[=+@-]|[\t\r])/.test(text) && !/^-[\d.,\s-]*$/.test(text) ? `'${text}` : text);
  const marked = (item) => safe(isDoubtful(item) ? `[${item.text}?]` : textOf(item));
  const tables = blocks.map(({ rows }) => rows.map((row) => csvRow(row.map(marked))).join(""));
  return new Blob(["\ufeff", tables.join("\r\n")], { type: "text/csv" });
}

function xlsxOf(blocks, { plainNumber, colour }) {
  const [SCHEMAS, TYPES] = ["http://schemas.openxmlformats.org", "application/vnd.openxmlformats-"];
  const [MAIN, LINKS] = [`xmlns="${SCHEMAS}/spreadsheetml/2006/main"`, `${SCHEMAS}/officeDocument/2006/relationships`];
  const escaped = (text) => text.replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, "").replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const letters = (column) => (column < 0 ? "" : letters(Math.floor(column / 26) - 1) + String.fromCharCode(65 + (column % 26)));
  const address = (column, row) => letters(column) + (row + 1);
  const each = (items, part) => items.map(part).join("");
  const formats = ["@", "0", ...[1, 2, 3, 4, 5, 6].map((decimals) => `0.${"0".repeat(decimals)}`)];
  const plain = new RegExp(`^${plainNumber}$`);

  function cell(item, column, row) {
    const text = textOf(item);
    const number = typeof item !== "string" && /\d/.test(text) && text.match(plain);
    const style = 1 + (number ? 1 + (number[1]?.length ?? 0) : 0) + formats.length * isDoubtful(item);
    const start = `<c r="${address(column, row)}" s="${style}"`;
    if (number) return `${start}><v>${Number(text.replace(",", "."))}</v></c>`;
    return text ? `${start} t="inlineStr"><is><t xml:space="preserve">${escaped(text)}</t></is></c>` : `${start}/>`;
  }
  function worksheet({ rows, merged }) {
    const cells = each(rows, (items, row) => `<row r="${row + 1}">${each(items, (item, column) => cell(item, column, row))}</row>`);
    const merges = each(merged, ([left, top, right, bottom]) => `<mergeCell ref="${address(left, top)}:${address(right - 1, bottom - 1)}"/>`);
    return `<worksheet ${MAIN}><sheetData>${cells}</sheetData>${merges && `<mergeCells>${merges}</mergeCells>`}</worksheet>`;
  }
  const links = (targets) => `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${each(targets, ([kind, target], index) =>
    `<Relationship Id="r${index}" Type="${LINKS}/${kind}" Target="${target}"/>`)}</Relationships>`;
  const inBook = [...blocks.map((_, index) => ["worksheet", `sheet${index}.xml`]), ["styles", "styles.xml"]];
  const parts = [
    ["[Content_Types].xml", `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="${TYPES}package.relationships+xml"/>${each(
      [["sheet.main", "workbook.xml"], ...inBook], ([kind, name]) => `<Override PartName="/xl/${name}" ContentType="${TYPES}officedocument.spreadsheetml.${kind}+xml"/>`)}</Types>`],
    ["_rels/.rels", links([["officeDocument", "xl/workbook.xml"]])],
    ["xl/_rels/workbook.xml.rels", links(inBook)],
    ["xl/workbook.xml", `<workbook ${MAIN} xmlns:r="${LINKS}"><sheets>${each(blocks, ({ block }, index) =>
      `<sheet name="${block}" sheetId="${index + 1}" r:id="r${index}"/>`)}</sheets></workbook>`],
    ["xl/styles.xml", `<styleSheet ${MAIN}><numFmts>${each(formats, (code, index) => `<numFmt numFmtId="${164 + index}" formatCode="${code}"/>`)}</numFmts>
      <fonts><font><sz val="11"/><name val="Calibri"/></font></fonts>
      <fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>
      <fill><patternFill patternType="solid"><fgColor rgb="FF${colour}"/></patternFill></fill></fills>
      <borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf/>${each([0, 2], (fill) =>
      each(formats, (_, index) => `<xf numFmtId="${164 + index}" fillId="${fill}" applyNumberFormat="1" applyFill="1"/>`))}</cellXfs>
      <cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`],
    ...blocks.map((block, index) => [`xl/sheet${index}.xml`, worksheet(block)]),
  ];
  return zip(parts.map(([name, xml]) => [name, utf8(`<?xml version="1.0" encoding="UTF-8"?>${xml}`)]));
}

// Only what a person has checked is worth learning. The model of numbers gets no letters.
function teachable(cells, model) {
  const fits = (cell) => model === "text" || (cell.isNumber && /^[\d.,\-+/:()%' ]+$/.test(cell.edit));
  return cells.filter((cell) => cell.sample && cell.edit?.trim() && !cell.edit.includes("|") && fits(cell));
}

function correctionsOf(cells) {
  const labels = [["path", "label"], ...cells.map((cell) => [`${cell.number}.jpg`, cell.edit])];
  return zip([["labels.csv", utf8(labels.map(csvRow).join(""))], ...cells.map((cell) => [`${cell.number}.jpg`, fromBase64(cell.sample)])]);
}
