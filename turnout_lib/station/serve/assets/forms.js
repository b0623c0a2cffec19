// The controls that write: on an alarm, on a turnout and on a throw.
const NEW_NAME = "\n"; // no fault is called this
const VISIT_KINDS = ["greased", "adjusted", "replaced", "tested", ""];

function field(form, key, tag, attributes = {}) {
  return add(add(form, "label", word(key)), tag, "", { name: key, ...attributes });
}

// A dialog that stays open, with all that was typed, until the server has the entry.
// `build(form)` adds its fields, and returns a function that gives the entry.
function dialog(title, action, build = () => () => ({})) {
  const frame = add(document.body, "dialog", "", { "aria-label": title });
  const form = add(frame, "form");
  add(form, "h2", title);
  const entry = build(form);
  const remark = field(form, "remark", "textarea", { rows: 2, maxlength: 5000 });
  const author = field(form, "author", "input", { maxlength: 100, value: localStorage.getItem("author") ?? "" });
  const problem = add(form, "p", "", { class: "problem", role: "alert" });
  const controls = box(form, "controls");
  const save = add(controls, "button", word("save"), { class: "primary" });
  button(controls, word("cancel"), () => frame.close());
  frame.onclose = () => frame.remove();
  form.onsubmit = async (event) => {
    event.preventDefault();
    localStorage.setItem("author", author.value);
    save.disabled = true;
    await write(action, { ...entry(), note: remark.value }).then(() => frame.close(), (error) => { problem.textContent = error.message; });
    save.disabled = false;
  };
  frame.showModal();
}

// Nothing is chosen beforehand: a suggestion becomes a label only when a person picks it.
function nameField(form, suggested) {
  const { station, catalogue } = page.overview.finding_names;
  const select = field(form, "what_found", "select", { required: "" });
  const inOrder = (names) => [...names].sort((a, b) => byNumberWithin(faultName(a), faultName(b)));
  add(select, "option", word("choose"), { value: "" });
  if (suggested && !["normal", "unknown", "not checked"].includes(suggested.diagnosis)) {
    add(select, "option", word("as_suggested", either([suggested.diagnosis, suggested.diagnosis_zh])), { value: suggested.diagnosis });
  }
  add(select, "option", word("nothing_wrong"), { value: "normal" });
  add(select, "option", word("new_name"), { value: NEW_NAME });
  for (const [key, names] of [["station_names", station], ["catalogue_names", catalogue]].filter(([, names]) => names.length)) {
    const group = add(select, "optgroup", "", { label: word(key) });
    inOrder(names).forEach((name) => add(group, "option", faultName(name), { value: name }));
  }
  const typed = field(form, "fault_name", "input", { maxlength: 100 });
  select.onchange = () => {
    typed.required = select.value === NEW_NAME;
    typed.parentNode.hidden = !typed.required;
  };
  select.onchange();
  return () => (select.value === NEW_NAME ? typed.value : select.value);
}

function findingDialog(alarm) {
  dialog(`${machineName(alarm.turnout)}: ${word("record_finding")}`, "finding", (form) => {
    const name = nameField(form, alarm);
    const closes = field(form, "and_close", "input", { type: "checkbox" });
    closes.checked = alarm.state !== "closed";
    closes.parentNode.hidden = !closes.checked;
    return () => ({ alarm: alarm.alarm_id, name: name(), close: closes.checked });
  });
}

function labelDialog(throws, suggested) {
  dialog(word("label_throws", throws.length), "label", (form) => {
    const name = nameField(form, suggested);
    return () => ({ throws, name: name() });
  });
}

const clockField = (form, key, time) => field(form, key, "input", { type: "datetime-local", step: 1, required: "", min: "1990-01-01T00:00", max: "2199-12-31T00:00", value: time.replace(" ", "T") });
const localNow = () => `${timeOf(Date.now() / 1000 - 60 * new Date().getTimezoneOffset()).slice(0, 16)}:00`;

function visitDialog(turnout) {
  dialog(word("log_visit"), "visit", (form) => {
    const where = field(form, "turnout", "select");
    add(where, "option", word("all_turnouts"), { value: "" });
    const names = page.overview.turnouts.map((row) => row.turnout).filter(Boolean).sort(byNumberWithin);
    names.forEach((name) => add(where, "option", name, { value: name }));
    where.value = turnout;
    const kind = field(form, "what_done", "select");
    VISIT_KINDS.forEach((name) => add(kind, "option", word(name === "tested" ? "test_window" : `kind_${name}`), { value: name }));
    const time = clockField(form, "time", localNow());
    const until = clockField(form, "until", "");
    kind.onchange = () => {
      until.required = kind.value === "tested";
      until.parentNode.hidden = !until.required;
    };
    kind.onchange();
    return () => ({ turnout: where.value, kind: kind.value, time: time.value, until: until.required ? until.value : null });
  });
}

function referenceDialog(turnout, from) {
  dialog(`${turnout}: ${word("new_reference")}`, "visit", (form) => {
    note(form, word("reference_note"));
    const time = clockField(form, "healthy_from", from);
    return () => ({ turnout, kind: "reference", time: time.value });
  });
}

function entryText(entry) {
  const span = toMinute(entry.time) + (entry.until ? ` – ${toMinute(entry.until)}` : "");
  const found = entry.name === "normal" ? word("nothing_wrong") : faultName(entry.name);
  const details = {
    finding: [found, entry.throws],
    visit: [word(`kind_${entry.name}`), span],
    model: [entry.name ? word("model", entry.name) : word("no_model")],
    undo: [String(entry.undoes)],
  };
  return word(`entry_${entry.action}`, ...(details[entry.action] ?? []));
}

function entryLines(parent, entries) {
  for (const entry of entries) {
    const line = add(parent, "p", "", { class: entry.undone_by ? "entry undone" : "entry" });
    add(line, "span", `#${entry.entry} · ${toMinute(entry.written)}${entry.author ? ` · ${entry.author}` : ""}`, { class: "note" });
    if (entry.turnout) link(line, entry.turnout, "turnout", entry.turnout);
    if (entry.alarm) link(line, word("alarm", String(entry.alarm)), "alarm", entry.alarm);
    add(line, "span", entryText(entry), { class: "what" });
    if (entry.note) add(line, "q", entry.note);
    if (entry.undone_by) add(line, "span", word("undone"), { class: "badge" });
    else if (entry.action !== "undo") undoButton(line, entry.entry);
  }
}

const undoButton = (parent, entry) => button(add(parent, "span", "", { class: "controls" }), word("undo"), () => write("undo", { entries: [entry] }), "small");

Object.assign(desk, {
  alarm(parent, alarm) {
    const controls = box(parent, "controls");
    const entry = { alarm: alarm.alarm_id };
    if (alarm.state === "open") button(controls, word("acknowledge"), () => write("acknowledge", entry));
    button(controls, word("record_finding"), () => findingDialog(alarm), alarm.state === "closed" ? "" : "primary");
    if (alarm.state === "closed") button(controls, word("reopen"), () => write("reopen", entry));
    else button(controls, word("close"), () => write("close", entry));
  },
  history(parent, alarm) {
    if (alarm.entries.length) add(parent, "h2", word("journal"));
    entryLines(parent, alarm.entries);
  },
  turnout(parent, row) {
    if (!row.turnout || !page.overview.latest) return; // a visit needs a name to go by, and throws with times
    const controls = box(parent, "controls");
    button(controls, word("log_visit"), () => visitDialog(row.turnout));
    button(controls, word("new_reference"), () => referenceDialog(row.turnout, row.step_since ?? row.last_time ?? localNow()));
  },
  visit: (line, visit) => undoButton(line, visit.entry),
  throw(parent, row) {
    const controls = box(parent, "controls");
    button(controls, word("label_this"), () => labelDialog([row.id], row));
    if (BY_STATUS.flagged(row)) button(controls, word("label_like"), () => go("label", row.id));
    if (row.turnout && row.time) button(controls, word("reference_from_here"), () => referenceDialog(row.turnout, row.time));
  },
});
