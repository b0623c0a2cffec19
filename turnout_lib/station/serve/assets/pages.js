// The views that only the server has: the morning's list, labelling, files, models and the journal.
const tabs = { home: "alarms", turnouts: "turnouts", throws: "throws", label: "label", model: "models", data: "data", journal: "journal" };
const RECENT_EVENT_DAYS = 7;

views.home = (parent) => {
  const { events, latest } = page.overview;
  summary(parent);
  dueSoon(parent);
  commonCauses(parent, events.filter((event) => secondsOf(latest) - secondsOf(event.end) < RECENT_EVENT_DAYS * DAY_S));
  return alarmsView(parent, 10);
};

views.turnouts = async (parent) => {
  await turnoutsView(parent);
  if (page.overview.latest) button(parent.querySelector(".controls"), word("log_visit"), () => visitDialog(""));
};

views.label = async (parent, like) => {
  const found = await ask("offers", { like });
  const groups = rowsOf(found.groups);
  const records = recordsOf(found.offered);
  add(parent, "h2", word("label_title"));
  if (!groups.length) return add(parent, "p", word("nothing_to_label"), { class: "empty" });
  note(parent, word("label_note"));
  const choice = add(box(parent, "controls"), "select", "", { "aria-label": word("label") });
  for (const group of groups) {
    const name = ["diagnosis", "stage", "symptom"].map((name) => cell(group, name)).filter(Boolean).join(" · ");
    add(choice, "option", word("group", name, group.throws, group.turnouts), { value: group.id }).selected = group.chosen;
  }
  choice.onchange = () => go("label", choice.value);
  const controls = box(parent, "controls");
  const grid = box(parent, "offers");
  const cards = records.map(({ row }) => {
    const card = add(grid, "label", "", { class: "offer" });
    const title = add(card, "span");
    add(title, "input", "", { type: "checkbox", value: row.id });
    link(title, `${machineName(row.turnout)} ${toMinute(row.time)}`, "throw", row.id);
    return card;
  });
  cards.forEach((card, i) => sketch(card, records[i]));
  const ticks = [...grid.querySelectorAll("input")];
  const ticked = () => ticks.filter((tick) => tick.checked).map((tick) => Number(tick.value));
  const tickAll = (checked) => () => {
    ticks.forEach((tick) => { tick.checked = checked; });
    grid.onchange();
  };
  button(controls, word("tick_all"), tickAll(true));
  button(controls, word("tick_none"), tickAll(false));
  const apply = button(controls, "", () => labelDialog(ticked(), records[0].row), "primary");
  grid.onchange = () => Object.assign(apply, { textContent: word("label_throws", ticked().length), disabled: !ticked().length });
  grid.onchange();
};

views.data = async (parent) => {
  const { imports, notes, tables } = await ask("imports");
  add(parent, "h2", word("add_export"));
  const drop = add(parent, "label", word("drop_here"), { class: "drop" });
  const picker = add(drop, "input", "", { type: "file", multiple: "" });
  picker.onchange = () => uploadAll(picker.files);
  if (server.status.watching) note(parent, word("watching", server.status.watching));
  add(parent, "h2", word("export"));
  const links = box(parent, "controls");
  tables.forEach((table) => add(links, "a", word(`table_${table}`), { href: `/export/${table}.csv`, download: "" }));
  add(parent, "h2", word("read"));
  notes.forEach((pair) => note(parent, either(pair)));
  commonCauses(parent, page.overview.events);
  for (const [i, file] of imports.entries()) {
    const details = add(parent, "details", "", { class: file.error ? "import failed" : "import" });
    const outcome = file.error ? word("refused") : word("added", file.new, file.throws);
    add(details, "summary", [toMinute(file.added), file.source, outcome].join(" · "));
    details.open = i === 0 || Boolean(file.error);
    if (file.error) add(details, "p", either(file.error), { class: "problem" });
    else readingNotes(details, file.reading);
  }
};

function comparison(parent, { current, new: trained, kept }) {
  const table = add(box(parent, "scroll"), "table", "", { class: "scores" });
  const line = (tag, ...texts) => texts.reduce((row, text) => add(row, tag, text).parentNode, add(table, "tr"));
  const share = (part, whole) => word("share", part, whole, percent(part / whole));
  line("th", word("held_out"), word("model_before"), word("this_model"));
  line("td", word("right_names"), ...[current, trained].map((score) => share(score.right, score.faults)));
  line("td", word("false_alarms"), ...[current, trained].map((score) => share(score.flagged, score.healthy)));
  note(parent, word(kept ? "was_kept" : "not_kept"));
}

views.model = async (parent) => {
  const { findings, models, current } = withRows(await ask("models"), "findings");
  add(parent, "h2", word("findings"));
  if (!findings.length) note(parent, word("no_findings"));
  findings.forEach((row) => add(parent, "p", word("group", cell(row, "finding"), row.throws, row.turnouts), { class: "visit" }));
  const retrain = button(box(parent, "controls"), word("retrain"), async () => {
    retrain.disabled = true;
    document.body.dataset.busy = true;
    await ask("retrain", {}, { author: localStorage.getItem("author") ?? "" });
    server.status.retraining = true;
    await follow();
  }, "primary");
  retrain.disabled = Boolean(server.status.retraining);
  if (server.status.retrain_failure) add(parent, "p", either(server.status.retrain_failure), { class: "problem", role: "alert" });
  note(parent, word("retrain_note"));
  add(parent, "h2", word("models"));
  for (const model of [...models, { id: null, facts: {} }]) {
    const card = add(parent, "article", "", { class: "model" });
    const title = add(card, "h3", model.id ? [word("model", String(model.id)), toMinute(model.made), model.facts.source].filter(Boolean).join(" · ") : word("no_model"));
    if (model.id === current) add(title, "span", word("in_use"), { class: "badge explained" });
    else button(title, word("use_model"), () => write("model", { model: model.id }), "small");
    if (model.facts.new) comparison(card, model.facts);
  }
};

views.journal = async (parent) => {
  const { entries, total } = withRows(await ask("entries"), "entries");
  entries.forEach((entry) => Object.assign(entry, { text: entryText(entry) }));
  add(parent, "h2", word("journal"));
  note(parent, word("journal_note"));
  await list(parent, {
    id: "journal",
    load: async () => ({ rows: entries, more: total > entries.length }),
    columns: ["written", "author", "turnout", "text", "note"],
    filters: { all: () => true, standing: (entry) => !entry.undone_by && entry.action !== "undo" },
    usual: "all",
    size: 50,
    draw: entryLines,
    empty: "no_entries",
  });
};
