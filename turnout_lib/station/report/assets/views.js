// The views. They ask `source` for their data, so the report and the server's page share them.
// Where the page can write, `desk` adds its controls.
const desk = { alarm() {}, history() {}, turnout() {}, visit() {}, throw() {} };
const THROW_COLUMNS = ["file", "turnout", "time", "direction", "status", "level1", "diagnosis", "confidence", "reason", "check_first", "finding"];
const TURNOUT_COLUMNS = ["rank", "turnout", "status", "diagnosis", "last_status", "operations", "faults", "warnings", "step_since", "wear", "forecast", "operations_left", "days_left"];
const BY_STATE = {
  waiting: (alarm) => alarm.state !== "closed",
  new: (alarm) => alarm.state === "open",
  closed: (alarm) => alarm.state === "closed",
  all: () => true,
};
const DUE_DAYS = 14;
const MOST_DUE = 8;
const MEASURES = { "running level": "rise_level", "running power": "rise_power", "throw time": "rise_time" };
const ALARM_COLUMNS = ["alarm_id", "turnout", "status", "state", "diagnosis", "opened", "reason", "check_first", "finding"];

function summary(parent) {
  const { counts, simulated, latest } = page.overview;
  const parts = [
    simulated && word("simulated"),
    word("summary", counts.records, counts.machines, counts.faults, counts.warnings),
    counts.explained && word("explained_count", counts.explained),
    latest && word("latest", toMinute(latest)),
    counts.without_step && word("no_step", counts.without_step),
  ];
  add(parent, "p", parts.filter(Boolean).join(" "), { id: "summary" });
}

// What the whole station did together, such as a dip in the supply: told once, and no alarm.
function commonCauses(parent, events) {
  for (const event of events) {
    const line = add(parent, "p", "", { class: "event" });
    badge(line, "explained");
    line.append(" ", told(event, "reason"));
  }
}

// Wear raises no alarm until its warning limit, but greasing is planned before that.
function dueSoon(parent) {
  const due = page.overview.turnouts.filter((row) => isGiven(row.days_left) && row.days_left <= DUE_DAYS).sort(byColumn("days_left", 1));
  if (!due.length) return;
  const line = add(parent, "p", word("due_soon", DUE_DAYS), { id: "due", class: "links" });
  for (const row of due.slice(0, MOST_DUE)) {
    link(line, word(row.days_left ? "due_in" : "due_now", machineName(row.turnout), Math.ceil(row.days_left)), "turnout", row.turnout);
  }
  if (due.length > MOST_DUE) link(line, word("and_more", due.length - MOST_DUE), "turnouts");
}

function sketch(parent, record) {
  if (record?.curve && parent.isConnected) curveChart(parent, record, record.curve.leading, true);
}

function alarmTitle(parent, alarm, tag) {
  const title = add(parent, tag);
  badge(title, alarm.status);
  link(title, machineName(alarm.turnout), "turnout", alarm.turnout);
  add(title, "span", cell(alarm, "diagnosis"), { class: "diagnosis" });
  if (alarm.state !== "open") add(title, "span", cell(alarm, "state"), { class: "badge state" });
}

function alarmStory(parent, alarm) {
  const line = note(parent, "");
  link(line, word("alarm", String(alarm.alarm_id)), "alarm", alarm.alarm_id);
  const parts = [
    alarm.opened && word("since", toMinute(alarm.opened)),
    alarm.throws ? word("alarm_throws", alarm.throws) : word("no_longer_flagged"),
    alarm.throws > 1 && alarm.latest && word("last_seen", toMinute(alarm.latest)),
    alarm.throws && alarm.state !== "closed" && (alarm.normal_since ? word(alarm.normal_since < setup.most_normal_since ? "normal_since" : "normal_long_since", alarm.normal_since) : word("not_normal_since")),
  ];
  line.append(["", ...parts.filter(Boolean)].join(" · "));
  if (alarm.recurrence_of) link(add(parent, "p", "", { class: "recurrence" }), word("recurrence", String(alarm.recurrence_of)), "alarm", alarm.recurrence_of);
}

async function alarmCards(parent, alarms) {
  const places = alarms.map((alarm) => {
    const card = add(parent, "article", "", { class: `card ${alarm.status} ${alarm.state}`, "data-alarm": alarm.alarm_id });
    const text = box(card, "text");
    alarmTitle(text, alarm, "h3");
    alarmStory(text, alarm);
    facts(text, alarm, ["reason", "check_first", "finding"]);
    const place = link(card, "", "throw", alarm.lead);
    Object.assign(place, { className: "sketch", ariaLabel: word("open_throw") });
    desk.alarm(text, alarm);
    return place;
  });
  if (page.printing) return;
  const records = await source.curves(alarms.map((alarm) => alarm.lead));
  places.forEach((place, i) => sketch(place, records[i]));
}

function alarmList(parent, alarms, choices) {
  const load = async () => ({ rows: alarms, more: page.overview.counts.alarms > page.overview.alarms.length });
  return list(parent, { id: "alarms", load, columns: ALARM_COLUMNS, filters: BY_STATE, draw: alarmCards, ...choices });
}

function alarmsView(parent, size = 5) {
  const { alarms, counts } = page.overview;
  const waiting = alarms.filter(BY_STATE.waiting);
  const count = (test) => waiting.filter(test).length;
  const title = add(parent, "h2", word("alarms"));
  const acknowledged = count((alarm) => alarm.state === "acknowledged");
  if (waiting.length) add(title, "small", word("alarm_counts", count(BY_STATUS.faults), waiting.length - count(BY_STATUS.faults)));
  if (acknowledged) add(title, "small", word("acknowledged_count", acknowledged));
  return alarmList(parent, alarms, { usual: "waiting", size, empty: counts.records ? "no_alarms" : "no_throws" });
}

function turnoutsView(parent) {
  add(parent, "h2", word(setup.logs ? "trains" : "turnouts"));
  const draw = asTable((row) => ["turnout", row.turnout]);
  return list(parent, { id: "turnouts", load: async () => ({ rows: page.overview.turnouts }), columns: TURNOUT_COLUMNS, filters: BY_STATUS, usual: "all", size: 25, draw });
}

function throwList(parent, scope, usual) {
  add(parent, "h2", word(setup.logs ? "logs" : "throws"));
  return list(parent, {
    id: "operations",
    key: JSON.stringify(scope),
    load: (choice) => source.throws({ ...scope, show: choice.filter, text: choice.text.trim(), until: choice.until }),
    columns: THROW_COLUMNS,
    filters: BY_STATUS,
    usual,
    size: 25,
    draw: asTable((row) => ["throw", row.id]),
    dated: Boolean(page.overview.latest),
  });
}

const throwsView = (parent) => throwList(parent, {}, page.overview.counts.faults + page.overview.counts.warnings ? "flagged" : "all");

// What the reader and the detector said of one file.
function readingNotes(parent, { notes, skipped, skipped_count: count }) {
  const items = add(parent, "ul", "", { class: "notes" });
  notes.forEach((pair) => add(items, "li", either(pair)));
  if (!count) return note(parent, word("none_skipped"));
  const details = add(parent, "details");
  add(details, "summary", word("skipped_rows", count));
  skipped.forEach(([file, row, ...reason]) => note(details, word("skipped_row", file, String(row), either(reason))));
}

async function trendSection(parent, row) {
  const whole = await source.turnout(row.turnout);
  if (!whole.points.length) return whole;
  const section = add(parent, "section", "", { id: "trend" });
  const controls = box(section, "controls");
  const place = box(section, "");
  const measure = add(controls, "select", "", { "aria-label": word("measure") });
  const measured = Object.entries(MEASURES).filter(([, column]) => whole.points.some((point) => isGiven(point[column])));
  measured.forEach(([name, column]) => { add(measure, "option", word(name), { value: column }).selected = name === row.measure; });
  measure.hidden = !measured.length;
  async function show(range) {
    const trend = range && whole.thinned ? await source.turnout(row.turnout, range.map(timeOf)) : whole;
    const ahead = whole.ahead && { ...whole.ahead, measure: MEASURES[row.measure] };
    place.replaceChildren();
    trendChart(place, { ...(trend.points.length ? trend : whole), ahead }, measure.value, range, show);
    note(place, [word(measured.length ? "trend_note" : "no_baseline"), trend.thinned && word("thinned")].filter(Boolean).join(" "));
    measure.onchange = () => show(range);
  }
  if (whole.points.every((point) => point.time)) {
    const [first, last] = [whole.points[0], whole.points.at(-1)].map((point) => secondsOf(point.time));
    for (const days of [7, 30, 365].filter((days) => days * DAY_S < last - first)) {
      button(controls, word("last_days", days), () => show([last - days * DAY_S, last + (days * DAY_S) / 30]));
    }
    button(controls, word("all_dates"), () => show(null));
  }
  await show(null);
  return whole;
}

function otherDrives(name) {
  const { turnouts } = page.overview;
  const group = turnouts.find((row) => row.turnout === name)?.turnout_group;
  return turnouts.filter((row) => group && row.turnout_group === group && row.turnout !== name).map((row) => row.turnout).sort(byNumberWithin);
}

async function turnoutView(parent, name) {
  const row = page.overview.turnouts.find((row) => row.turnout === name);
  if (!row) return add(parent, "p", word("not_here"), { class: "empty" });
  const title = add(parent, "h2", machineName(name));
  badge(title, row.status);
  facts(parent, row, ["last_status", "diagnosis", "step_since", "wear", "forecast", "operations_left", "days_left"]).className = "tiles";
  if (otherDrives(name).length) {
    const line = add(parent, "p", word("other_drives"), { class: "links" });
    otherDrives(name).forEach((other) => link(line, other, "turnout", other));
  }
  const { visits } = await trendSection(parent, row);
  desk.turnout(parent, row);
  if (visits.length) add(parent, "h2", word("visits"));
  for (const visit of visits) {
    const parts = [toMinute(visit.time) + (visit.until ? ` – ${toMinute(visit.until)}` : ""), word(`kind_${visit.kind ?? ""}`), visit.author, visit.note];
    desk.visit(add(parent, "p", parts.filter(Boolean).join(" · "), { class: "visit" }), visit);
  }
  const alarms = page.overview.alarms.filter((alarm) => alarm.turnout === name);
  if (alarms.length) add(parent, "h2", word("alarms"));
  await Promise.all([alarms.length && alarmList(parent, alarms, { key: `alarms of ${name}`, usual: "all", size: 3 }), throwList(parent, { turnout: name }, "all")]);
}

function curveSection(parent, record) {
  if (record.text) return add(parent, "pre", record.text);
  if (!record.curve) return note(parent, word("not_drawn"));
  const section = add(parent, "section", "", { id: "curve" });
  const controls = box(section, "controls");
  const grid = box(section, "charts");
  const places = unitsOf(record.curve).map((unit) => [unit, box(grid, "")]);
  const charts = places.map(([unit, place]) => curveChart(place, record, unit));
  const zoom = (range) => () => charts.forEach((chart) => chart.zoomTo(range));
  const { from_s: from, to_s: to } = record.row;
  if (isGiven(from)) button(controls, word("zoom_stretch"), zoom([Math.max(0, from - 0.3), to + 0.3]));
  button(controls, word("zoom_out"), zoom(null));
  note(section, word(record.band ? "curve_note" : "curve_note_alone"));
}

async function throwView(parent, id) {
  const record = await source.throw(id);
  if (!record) return add(parent, "p", word("not_here"), { class: "empty" });
  const { row } = record;
  const title = add(parent, "h2");
  link(title, machineName(row.turnout), "turnout", row.turnout);
  add(title, "span", ["file", "time", "direction"].map((name) => cell(row, name)).filter(Boolean).join(" · "));
  badge(title, row.status);
  const steps = box(parent, "controls");
  if (isGiven(record.previous)) link(steps, word("previous_throw"), "throw", record.previous);
  if (isGiven(record.next)) link(steps, word("next_throw"), "throw", record.next);
  if (row.alarm) link(steps, word("alarm", String(row.alarm)), "alarm", row.alarm);
  facts(parent, row, row.status === "normal" && !setup.logs ? ["finding"] : ["reason", "level1", "diagnosis", "confidence", "stage", "symptom", "likely_cause", "check_first", "finding"]);
  curveSection(parent, record);
  desk.throw(parent, row);
  if (record.drives.length) add(parent, "h2", word("beside"));
  const grid = box(parent, "charts");
  const places = record.drives.map(() => box(grid, "drive"));
  record.drives.forEach((drive, i) => {
    const name = add(places[i], "h3");
    link(name, `${drive.row.turnout} · ${drive.row.time}`, "throw", drive.row.id);
    badge(name, drive.row.status);
    if (drive.curve) curveChart(places[i], drive, drive.curve.leading);
  });
  facts(parent, row, ["reference", "operation_id"]).className = "note";
}

async function alarmView(parent, id) {
  const alarm = await source.alarm(id);
  if (!alarm) return add(parent, "p", word("not_here"), { class: "empty" });
  alarmTitle(parent, alarm, "h2");
  alarmStory(parent, alarm);
  facts(parent, alarm, ["reason", "stage", "symptom", "likely_cause", "check_first", "finding"]);
  desk.alarm(parent, alarm);
  curveSection(parent, ...(await source.curves([alarm.lead])));
  desk.history(parent, alarm);
  await throwList(parent, { alarm: alarm.alarm_id }, "all");
}

const views = { turnout: turnoutView, throw: throwView, alarm: alarmView, turnouts: turnoutsView, throws: throwsView };
