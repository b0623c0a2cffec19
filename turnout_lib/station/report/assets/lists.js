// Lists that search, filter, sort, page and print. Only one page is in the document, except on paper.
import { cell, column } from "report/cells.js";
import { byNumberWithin, GRAVITY, isFlagged, isGiven, own, toDay } from "report/data.js";
import { add, box, button, empty, note, options, table } from "report/dom.js";
import { go } from "report/routes.js";
import { folded, isFound, parseSearch } from "report/search.js";
import { page, recall, remember, setup } from "report/state.js";
import { dotted, word } from "report/words.js";

export const BY_STATUS = {
  all: () => true,
  flagged: isFlagged,
  faults: (row) => row.status === "fault",
  explained: (row) => row.status === "explained",
};
const NO_CHOICE = { text: "", filter: null, until: "", sort: null, sign: 1, page: 0 };

// Rows without a value come last, whichever way the rest are sorted.
export function byColumn(name, sign = 1) {
  function compare(a, b) {
    if (name.endsWith("status")) return GRAVITY[a[name]] - GRAVITY[b[name]];
    if (typeof a[name] === "string" && name !== "time") return byNumberWithin(cell(a, name), cell(b, name));
    return Number(a[name] > b[name]) - Number(a[name] < b[name]);
  }
  return (a, b) => Number(isGiven(b[name])) - Number(isGiven(a[name])) || sign * compare(a, b);
}

// What a search looks in: the row as it is shown, and its status and its fault's name in either language.
function searchedText(row, columns) {
  const shown = [...columns, "operation_id"].map((name) => cell(row, name));
  const status = own(setup.words, row.status) ?? [];
  return folded([...shown, ...status, row.diagnosis, row.diagnosis_zh].join("\n"));
}

function listControls(section, { id, filters, dated }, choice, choose) {
  const controls = box(section, "controls");
  const label = word("search");
  const search = add(controls, "input", "", {
    type: "search",
    name: `${id}-text`,
    placeholder: label,
    "aria-label": label,
  });
  search.value = choice.text;
  search.oninput = () => choose({ text: search.value });
  const select = add(controls, "select", "", { name: `${id}-filter`, "aria-label": word("show") });
  options(select, Object.keys(filters).map((name) => [name, word(`show_${name}`)]));
  select.onchange = () => choose({ filter: select.value });
  if (dated) {
    const until = add(add(controls, "label", `${word("up_to")} `), "input", "", { type: "date", name: `${id}-until` });
    until.value = choice.until;
    until.onchange = () => choose({ until: until.value });
  }
  return select;
}

// A list is described by:
//   id           its element's, which is unique in the view
//   load(choice) gives {rows, more}: the rows to search among, and whether the station has more
//   columns      those that a search looks in, and that a table shows
//   filters      named tests of a row, of which `usual` applies until the reader chooses
//   draw         (parent, rows, {choice, sortBy, columns}) shows one page of `size` rows
//   none         the word for having no rows
//   dated        whether the reader may choose a last date
export async function list(parent, description) {
  const { id, load, columns, filters, usual, size, draw, none = "no_rows", dated = false } = description;
  const choice = { ...NO_CHOICE, ...recall(id) };
  const section = add(parent, "section", "", { id, class: "list" });
  const select = listControls(section, description, choice, (changes) => change({ ...changes, page: 0 }, reload));
  const onPaper = add(section, "p", "", { class: "note on-paper" });
  const body = box(section, "rows");
  const footer = box(section, "controls");
  const partial = note(section, "");
  const texts = new WeakMap();
  let rows = [];
  let shown = [];
  let hidden = 0;
  let asked = 0;

  // A search looks everywhere, unless the reader has picked a filter.
  const filter = () => choice.filter ?? (choice.text.trim() ? "all" : usual);

  function change(changes, redraw) {
    remember(id, Object.assign(choice, changes));
    return redraw();
  }

  function textOf(row) {
    if (!texts.has(row)) texts.set(row, searchedText(row, columns));
    return texts.get(row);
  }

  async function reload() {
    const turn = ++asked;
    const loaded = await load({ search: parseSearch(choice.text), filter: filter(), until: choice.until });
    if (turn !== asked) return; // the reader has typed on since
    rows = loaded.rows;
    partial.textContent = loaded.more ? word(dated ? "latest_throws" : "latest_only") : "";
    await narrow();
  }

  function narrow() {
    const search = parseSearch(choice.text);
    const found = rows.filter((row) =>
      isFound(search, row, textOf) && (!choice.until || toDay(row.time) <= choice.until)
    );
    shown = found.filter(filters[filter()]);
    hidden = choice.text.trim() ? found.length - shown.length : 0;
    if (choice.sort) shown.sort(byColumn(choice.sort, choice.sign));
    choice.page = Math.max(0, Math.min(choice.page, Math.ceil(shown.length / size) - 1));
    return fill();
  }

  function fill() {
    const first = page.printing ? 0 : choice.page * size;
    const part = page.printing ? shown : shown.slice(first, first + size);
    select.value = filter();
    onPaper.textContent = dotted(
      word("printed", shown.length, word(`show_${filter()}`)),
      choice.text && word("containing", choice.text),
      choice.until && `${word("up_to")} ${choice.until}`,
    );
    body.replaceChildren();
    footer.replaceChildren();
    if (shown.length > size) {
      button(footer, word("previous"), () => turnPage(-1)).disabled = !choice.page;
      button(footer, word("next"), () => turnPage(1)).disabled = first + size >= shown.length;
      add(footer, "span", word("rows", first + 1, first + part.length, shown.length), { class: "note" });
    }
    if (hidden) button(footer, word("hidden_rows", hidden), () => change({ filter: "all" }, reload));
    if (!part.length) return empty(body, word(choice.text || filter() !== usual ? "no_rows" : none));
    return draw(body, part, { choice, sortBy, columns: columns.filter((name) => rows.some((row) => cell(row, name))) });
  }

  function turnPage(by) {
    change({ page: choice.page + by }, fill);
    if (section.getBoundingClientRect().top < 0) section.scrollIntoView();
  }

  function sortBy(name) {
    change({ sign: choice.sort === name ? -choice.sign : 1, sort: name, page: 0 }, narrow);
    body.querySelector(`th.${name} button`).focus();
  }

  section.refill = fill;
  await reload();
}

export function leadTo(line, route) {
  line.tabIndex = 0;
  line.onclick = () => go(...route);
  line.onkeydown = (event) => event.key === "Enter" && event.target === line && line.click();
}

// A way to draw a list: a table that sorts by any column, and whose rows lead to `routeOf(row)`.
export const asTable = (routeOf) => (parent, rows, { choice, sortBy, columns }) => {
  table(parent, columns.map((name) => column(name)), rows).forEach((line, i) => leadTo(line, routeOf(rows[i])));
  if (page.printing) return; // a browser repeats a heading on every sheet only if it is plain text
  parent.querySelectorAll("th").forEach((head, i) => {
    const title = head.textContent;
    head.replaceChildren();
    head.ariaSort = choice.sort !== columns[i] ? "none" : choice.sign > 0 ? "ascending" : "descending";
    button(head, title, () => sortBy(columns[i]));
  });
};
