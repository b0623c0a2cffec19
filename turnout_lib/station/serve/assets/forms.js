// The forms: a finding, labels, a visit, a new reference, and a plain "are you sure?".
import { findingName } from "report/cells.js";
import { byNumberWithin, timeOf, toMinute } from "report/data.js";
import { add, box, button, note, options } from "report/dom.js";
import { page } from "report/state.js";
import { alarmName, dotted, faultName, hasWord, machineName, told, word } from "report/words.js";
import { author, write } from "serve/writing.js";

// The choice that asks for a name to be typed. No fault is called this.
const NEW_NAME = "\n";
const NO_SUGGESTION = ["normal", "unknown", "not checked"];
// Outcomes that are also visits, with the word for their time.
const TIMED = { "machine replaced": "replaced_at", "new reference": "healthy_from" };
const VISIT_KINDS = ["greased", "adjusted", "replaced", "tested", "disused", ""];

function field(form, key, tag, attributes = {}) {
  return add(add(form, "label", word(key)), tag, "", { name: key, ...attributes });
}

function clockField(form, key, time) {
  const limits = { min: "1990-01-01T00:00", max: "2199-12-31T00:00" };
  return field(form, key, "input", {
    type: "datetime-local",
    step: 1,
    required: "",
    ...limits,
    value: time.replace(" ", "T"),
  });
}

// Ask for `input` only while it `applies`.
function askIf(input, applies) {
  input.disabled = !applies;
  input.parentNode.hidden = !applies;
}

export const localNow = () => `${timeOf(Date.now() / 1000 - 60 * new Date().getTimezoneOffset()).slice(0, 16)}:00`;
export const alarmSubject = (alarm) => dotted(machineName(alarm.turnout), alarmName(alarm.alarm_id));

// A dialog that stays open, with all that was typed, until the server has the entry.
// `build(form)` adds its fields, and returns a function that gives the entry and the words for having written it.
export function dialog(title, action, build, saveKey = "save") {
  const frame = add(document.body, "dialog", "", { "aria-label": title });
  const form = add(frame, "form");
  add(form, "h2", title);
  const read = build(form);
  const remark = field(form, "entry_remark", "textarea", { name: "remark", rows: 2, maxlength: 5000 });
  const name = field(form, "author", "input", { maxlength: 100, value: author() });
  const problem = add(form, "p", "", { class: "problem", role: "alert" });
  const controls = box(form, "controls");
  const save = add(controls, "button", word(saveKey), { class: "primary" });
  button(controls, word("cancel"), () => frame.close());
  frame.onclose = () => frame.remove();
  form.noValidate = true; // the browser would complain in its own language
  form.onsubmit = async (event) => {
    event.preventDefault();
    const wrong = form.querySelector(":invalid");
    if (wrong) {
      problem.textContent = word(
        wrong.validity.valueMissing ? "missing_field" : "wrong_field",
        wrong.parentNode.firstChild.data,
      );
      return wrong.focus();
    }
    localStorage.setItem("author", name.value);
    const [entry, done] = read();
    save.disabled = true;
    try {
      await write(action, { ...entry, note: remark.value }, done);
      frame.close();
    } catch (error) {
      problem.textContent = error.message;
      save.disabled = false;
      form.dispatchEvent(new Event("refused"));
    }
  };
  frame.showModal();
}

// Nothing is chosen beforehand: a suggestion becomes a label only when a person picks it.
// Returns the choice, and a function that gives the name.
function nameField(form, suggested, outcomes) {
  const { station, catalogue } = page.overview.finding_names;
  const select = options(field(form, "what_found", "select", { required: "" }), [["", word("choose")]]);
  const faults = (names) => names.map((name) => [name, faultName(name)]).sort((a, b) => byNumberWithin(a[1], b[1]));
  if (suggested && !NO_SUGGESTION.includes(suggested.diagnosis)) {
    options(select, [[suggested.diagnosis, word("as_suggested", told(suggested, "diagnosis"))]]);
  }
  options(select, [[NEW_NAME, word("new_name")]]);
  const groups = {
    outcome_names: outcomes.map((name) => [name, findingName(name)]),
    station_names: faults(station),
    catalogue_names: faults(catalogue),
  };
  for (const [key, choices] of Object.entries(groups).filter(([, choices]) => choices.length)) {
    options(add(select, "optgroup", "", { label: word(key) }), choices);
  }
  const effect = note(form, "");
  const typed = field(form, "fault_name", "input", { maxlength: 100, required: "" });
  select.addEventListener("change", () => {
    askIf(typed, select.value === NEW_NAME);
    effect.textContent = select.value &&
      word(hasWord(`effect_${select.value}`) ? `effect_${select.value}` : "effect_fault");
  });
  askIf(typed, false);
  return [select, () => (select.value === NEW_NAME ? typed.value : select.value)];
}

const outcomeNames = () => page.overview.finding_names.outcomes.map(([name]) => name);

export function findingDialog(alarm) {
  dialog(word("finding_title", alarmSubject(alarm)), "finding", (form) => {
    // The finding covers only the throws that the form counts. If more have come, the server refuses it and the count is updated.
    const covers = note(form, "");
    let seen;
    function show(current) {
      seen = current;
      covers.textContent = dotted(
        word("alarm_throws", seen.throws),
        seen.latest && word("last_seen", toMinute(seen.latest)),
      );
    }
    show(alarm);
    form.addEventListener("refused", async () => show(await page.source.alarm(alarm.alarm_id) ?? seen));
    const canVisit = alarm.opened && alarm.turnout;
    const [select, name] = nameField(form, alarm, outcomeNames().filter((name) => canVisit || !TIMED[name]));
    const times = {
      // No guess is safe: if the machine was replaced to cure the fault, the alarm's start makes its curves the baseline.
      replaced_at: clockField(form, "replaced_at", ""),
      healthy_from: clockField(form, "healthy_from", alarm.opened ?? ""),
    };
    select.onchange = () => Object.entries(times).forEach(([key, input]) => askIf(input, TIMED[select.value] === key));
    select.onchange();
    const closes = field(form, "and_close", "input", { type: "checkbox" });
    closes.checked = alarm.state !== "closed";
    askIf(closes, closes.checked);
    return () => {
      const time = times[TIMED[select.value]]?.value;
      const entry = { alarm: alarm.alarm_id, throws: seen.throws, name: name(), time, close: closes.checked };
      return [
        entry,
        word(closes.checked ? "done_finding_closed" : "done_finding", alarmSubject(alarm), findingName(name())),
      ];
    };
  });
}

export function labelDialog(throws, suggested) {
  dialog(word("label_throws", throws.length), "label", (form) => {
    const [, name] = nameField(form, suggested, outcomeNames().filter((name) => !TIMED[name]));
    return () => [{ throws, name: name() }, word("done_label", throws.length, findingName(name()))];
  });
}

export function visitDialog(turnout) {
  dialog(word("log_visit"), "visit", (form) => {
    const names = page.overview.turnouts.map((row) => row.turnout).filter(Boolean).sort(byNumberWithin);
    const places = [["", word("all_turnouts")], ...names.map((name) => [name, name])];
    const where = options(field(form, "turnout", "select"), places, turnout);
    const kinds = VISIT_KINDS.map((name) => [name, word(name === "tested" ? "test_window" : `kind_${name}`)]);
    const kind = options(field(form, "what_done", "select"), kinds);
    const time = clockField(form, "time", localNow());
    const until = clockField(form, "until", "");
    kind.onchange = () => askIf(until, kind.value === "tested");
    kind.onchange();
    return () => [
      { turnout: where.value, kind: kind.value, time: time.value, until: until.disabled ? null : until.value },
      word("done_visit", where.selectedOptions[0].text, word(`kind_${kind.value}`)),
    ];
  });
}

export function referenceDialog(turnout, from) {
  dialog(dotted(turnout, word("new_reference")), "visit", (form) => {
    note(form, word("effect_new reference"));
    const time = clockField(form, "healthy_from", from);
    return () => [
      { turnout, kind: "reference", time: time.value },
      word("done_visit", turnout, word("kind_reference")),
    ];
  });
}
