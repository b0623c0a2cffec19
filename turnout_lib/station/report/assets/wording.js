// Elements, and words in the reader's language.
const setup = JSON.parse(document.getElementById("setup").textContent);
const page = { chinese: setup.language === "zh", printing: false, overview: null };

// Text only ever enters the page through textContent, so a name or a log line can't become markup.
function add(parent, tag, text = "", attributes = {}) {
  const node = document.createElement(tag);
  node.textContent = text;
  Object.entries(attributes).forEach(([key, value]) => node.setAttribute(key, value));
  return parent.appendChild(node);
}
const box = (parent, classes) => add(parent, "div", "", { class: classes });
const note = (parent, text) => add(parent, "p", text, { class: "note" });

function button(parent, text, act, classes = "") {
  const node = add(parent, "button", text, { type: "button", class: classes });
  node.onclick = act;
  return node;
}

const isGiven = (value) => value !== null && value !== undefined && value !== "";
const own = (map, key) => (map && Object.hasOwn(map, key) ? map[key] : undefined);
const either = ([english, chinese]) => (page.chinese && chinese) || english;
const percent = (share) => `${Math.round(100 * share) || 0}%`;
const toMinute = (time) => time?.slice(0, 16) ?? "";

// An entry of words.yml, with {0}, {1} filled in. "{0|throw|throws}" gives the number and the noun that fits it.
function word(key, ...values) {
  const entry = own(setup.words, key);
  if (!entry) return String(key);
  return either(entry).replace(/\{(\d)(?:\|([^|}]*)\|([^|}]*))?\}/g, (_, place, one, many) => {
    const value = values[place] ?? "";
    return value.toLocaleString("en") + (one ? ` ${value === 1 ? one : many}` : "");
  });
}

// A table as it arrives, each column as its different values and a code for each row, turned into rows.
function rowsOf(columns) {
  class Row {
    constructor(place) { this.place = place; }
  }
  for (const [name, { values, codes }] of Object.entries(columns)) {
    Object.defineProperty(Row.prototype, name, { get() { return values[codes[this.place]] ?? null; } });
  }
  return (Object.values(columns)[0]?.codes ?? []).map((_, place) => new Row(place));
}

const withRows = (content, ...tables) => ({ ...content, ...Object.fromEntries(tables.map((name) => [name, rowsOf(content[name])])) });

const told = (row, name) => either([row[name], row[`${name}_zh`]]);
const faultName = (name) => either([name, own(page.overview.names, name)]);
const machineName = (name) => name || word("unnamed");

// A name that nobody has confirmed says where it comes from.
function diagnosis(row) {
  const name = either([row.diagnosis, row.diagnosis_zh || faultName(row.diagnosis)]);
  return own(setup.words, `by ${row.basis}`) && row.finding !== row.diagnosis ? word(`by ${row.basis}`, name) : name;
}

function direction(text) {
  const ends = /^([NRX])-([NRX])$/.exec(text);
  return ends && page.chinese ? `${word(`end_${ends[1]}`)}→${word(`end_${ends[2]}`)}` : text;
}

function forecast(row) {
  if (isGiven(row.forecast)) return word("range", percent(row.forecast), percent(row.forecast_low), percent(row.forecast_high));
  return word("no_forecast", told(row, "no_forecast") || word("past_limit"));
}

function throwsLeft(row) {
  if (row.operations_left === 0) return word("past_limit");
  if (!isGiven(row.forecast)) return "";
  if (!isGiven(row.operations_left_low)) return word("beyond");
  if (!isGiven(row.operations_left)) return word("at_least", row.operations_left_low);
  return word("range", row.operations_left, row.operations_left_low, row.operations_left_high ?? "…");
}

// How each column reads, where that is more than its value.
const WORDED = {
  turnout: (row) => machineName(row.turnout),
  diagnosis,
  finding: (row) => (row.finding === "normal" ? word("nothing_wrong") : faultName(row.finding)),
  direction: (row) => direction(row.direction),
  status: (row) => word(row.status),
  last_status: (row) => word(row.last_status),
  state: (row) => word(`state_${row.state}`),
  stage: (row) => word(row.stage),
  symptom: (row) => word(row.symptom),
  kind: (row) => word(`kind_${row.kind}`),
  reference: (row) => word(row.reference),
  wear: (row) => percent(row.wear),
  confidence: (row) => percent(row.confidence),
  step_since: (row) => toMinute(row.step_since),
};

function cell(row, name) {
  if (name === "forecast") return setup.logs ? "" : forecast(row);
  if (name === "operations_left") return throwsLeft(row);
  if (!isGiven(row[name])) return name === "turnout" ? machineName("") : "";
  return WORDED[name]?.(row) ?? told(row, name).toLocaleString("en");
}

function heading(name) {
  if (name === "forecast") return word("forecast", page.overview.horizon);
  return word(name === "turnout" && setup.logs ? "train" : name);
}

// Those of the columns `names` that a row has, as a list of terms.
function facts(parent, row, names) {
  const list = add(parent, "dl");
  for (const name of names.filter((name) => cell(row, name))) {
    add(list, "dt", heading(name));
    add(list, "dd", cell(row, name), { class: name });
  }
  return list;
}

const badge = (parent, status) => add(parent, "span", word(status), { class: `badge ${status}` });
