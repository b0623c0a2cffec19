// Lists that search, filter, sort, page and print. Only one page is in the document, except on paper.
const GRAVITY = { normal: 0, explained: 1, warning: 2, fault: 3 };
const BY_STATUS = {
  all: () => true,
  flagged: (row) => GRAVITY[row.status] >= GRAVITY.warning,
  faults: (row) => row.status === "fault",
  explained: (row) => row.status === "explained",
};
const byNumberWithin = new Intl.Collator("zh", { numeric: true }).compare; // so that 2# comes before 10#
const folded = (text) => text.normalize("NFKC").toLowerCase();
const listChoices = new Map(); // what the reader chose in each list, kept while they look at a row

function byColumn(name, sign) {
  const key = (row) => {
    if (name.endsWith("status")) return GRAVITY[row[name]];
    return typeof row[name] === "string" && name !== "time" ? cell(row, name) : row[name];
  };
  const compare = (p, q) => (typeof p === "string" && name !== "time" ? byNumberWithin(p, q) : (p > q) - (p < q));
  return (a, b) => !isGiven(a[name]) - !isGiven(b[name]) || sign * compare(key(a), key(b));
}

// `load(choice)` gives {rows, more}: the rows to search among, and whether the station has more.
// `filters` are named tests of a row, and `draw(parent, rows, list)` shows one page.
async function list(parent, { id, key = id, load, columns, filters, usual, size, draw, empty = "no_rows", dated = false }) {
  if (!listChoices.has(key)) listChoices.set(key, { text: "", filter: null, until: "", sort: null, sign: 1, page: 0 });
  const choice = listChoices.get(key);
  const section = add(parent, "section", "", { id, class: "list" });
  const controls = box(section, "controls");
  const search = add(controls, "input", "", { type: "search", placeholder: word("search"), "aria-label": word("search"), value: choice.text });
  const select = add(controls, "select", "", { "aria-label": word("show") });
  Object.keys(filters).forEach((name) => add(select, "option", word(`show_${name}`), { value: name }));
  const until = dated && add(add(controls, "label", `${word("up_to")} `), "input", "", { type: "date", value: choice.until });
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
  function textOf(row) {
    if (!texts.has(row)) texts.set(row, folded([...columns, "operation_id"].map((name) => cell(row, name)).join("\n")));
    return texts.get(row);
  }
  function narrow() {
    const text = folded(choice.text.trim());
    const found = rows.filter((row) => (!text || textOf(row).includes(text)) && (!choice.until || row.time?.slice(0, 10) <= choice.until));
    shown = found.filter(filters[filter()]);
    hidden = text ? found.length - shown.length : 0;
    if (choice.sort) shown.sort(byColumn(choice.sort, choice.sign));
    choice.page = Math.max(0, Math.min(choice.page, Math.ceil(shown.length / size) - 1));
    return fill();
  }
  function fill() {
    const first = page.printing ? 0 : choice.page * size;
    const part = page.printing ? shown : shown.slice(first, first + size);
    const turn = (by) => () => { choice.page += by; fill(); };
    select.value = filter();
    onPaper.textContent = [
      word("printed", shown.length, word(`show_${filter()}`)),
      choice.text && word("containing", choice.text),
      choice.until && `${word("up_to")} ${choice.until}`,
    ].filter(Boolean).join(" · ");
    body.replaceChildren();
    footer.replaceChildren();
    if (shown.length > size) {
      button(footer, word("previous"), turn(-1)).disabled = !choice.page;
      button(footer, word("next"), turn(1)).disabled = first + size >= shown.length;
      add(footer, "span", word("rows", first + 1, first + part.length, shown.length), { class: "note" });
    }
    if (hidden) button(footer, word("hidden_rows", hidden), () => choose({ filter: "all" }));
    if (!part.length) return add(body, "p", word(choice.text || filter() !== usual ? "no_rows" : empty), { class: "empty" });
    return draw(body, part, { choice, sortBy, columns: columns.filter((name) => rows.some((row) => cell(row, name))) });
  }
  function sortBy(name) {
    Object.assign(choice, { sign: choice.sort === name ? -choice.sign : 1, sort: name, page: 0 });
    narrow();
    body.querySelector(`th.${name} button`).focus();
  }
  async function choose(changes) {
    Object.assign(choice, changes);
    const turn = ++asked;
    const loaded = await load({ ...choice, filter: filter() });
    if (turn !== asked) return; // the reader has typed on since
    rows = loaded.rows;
    partial.textContent = loaded.more ? word(dated ? "latest_throws" : "latest_only") : "";
    await narrow();
  }
  search.oninput = () => choose({ text: search.value, page: 0 });
  select.onchange = () => choose({ filter: select.value, page: 0 });
  if (until) until.onchange = () => choose({ until: until.value, page: 0 });
  section.refill = fill;
  await choose({});
}

// A way to draw a list: a table whose rows lead to `routeOf(row)`.
const asTable = (routeOf) => (parent, rows, { choice, sortBy, columns }) => {
  const table = add(box(parent, "scroll"), "table");
  const head = add(add(table, "thead"), "tr");
  for (const name of columns) {
    const order = choice.sort !== name ? "none" : choice.sign > 0 ? "ascending" : "descending";
    button(add(head, "th", "", { class: name, "aria-sort": order }), heading(name), () => sortBy(name));
  }
  const body = add(table, "tbody");
  for (const row of rows) {
    const line = add(body, "tr", "", { tabindex: 0 });
    columns.forEach((name) => add(line, "td", cell(row, name), { class: name.endsWith("status") ? `${name} ${row[name]}` : name }));
    line.onclick = () => go(...routeOf(row));
    line.onkeydown = (event) => event.key === "Enter" && line.click();
  }
};

window.onbeforeprint = window.onafterprint = (event) => {
  page.printing = event.type === "beforeprint";
  document.querySelectorAll(".list").forEach((section) => section.refill());
};
