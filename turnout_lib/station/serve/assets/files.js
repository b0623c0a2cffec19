// The Data view: files in, files held for a yes, files taken out again, tables out, and the settings.
import { column } from "report/cells.js";
import { toMinute, withRows } from "report/data.js";
import { add, box, note, table } from "report/dom.js";
import { commonCauses, readingNotes } from "report/home.js";
import { go } from "report/routes.js";
import { page, recall, remember, setup } from "report/state.js";
import { dotted, either, word } from "report/words.js";
import { follow, markBusy, showJob, tell } from "serve/activity.js";
import { dialog } from "serve/forms.js";
import { ask, upload } from "serve/server.js";
import { known } from "serve/source.js";
import { write, writeButton } from "serve/writing.js";

export async function uploadAll(files) {
  const problems = [];
  go("data");
  markBusy(true);
  for (const file of [...files]) {
    const show = (share) => showJob({ step: "sending", subject: file.name, share });
    show(0);
    if (file.size > setup.most_bytes) problems.push(word("too_large", file.name, setup.most_bytes / 2 ** 20));
    else await upload(file, show).catch((error) => problems.push(error.message));
  }
  showJob(null);
  await follow();
  if (problems.length) tell(problems.join(" "), "failed");
}

const decide = (action, file, done) => () => write(action, { file: file.id }, word(done, file.source));

function heldFile(parent, file) {
  const card = add(parent, "article", "", { class: "held" });
  add(card, "h3", dotted(file.source, word("alarm_throws", file.throws)));
  file.reasons.forEach((reason) => add(card, "p", either(reason)));
  const controls = box(card, "controls");
  writeButton(controls, "leave_out", file.id, decide("withdraw", file, "done_leave_out"), "primary");
  writeButton(controls, "add_anyway", file.id, decide("accept", file, "done_accept"));
}

function withdrawDialog(file) {
  dialog(word("withdraw_title", file.source), "withdraw", (form) => {
    note(form, word("withdraw_note"));
    return () => [{ file: file.id }, word("done_withdraw", file.source)];
  }, "withdraw");
}

function fileEntry(parent, file, isLatest) {
  const details = add(parent, "details", "", { class: `import ${file.error ? "failed" : file.state}` });
  const brought = file.visits ? word("added_visits", file.visits) : word("added", file.new, file.throws);
  const outcome = file.state === "added" ? brought : word(`file_${file.state}`);
  const summary = add(details, "summary", dotted(`#${file.id}`, toMinute(file.added), file.source, outcome));
  details.open = recall(`file ${file.id}`, isLatest || Boolean(file.error));
  summary.onclick = () => remember(`file ${file.id}`, !details.open);
  if (file.error) return add(details, "p", either(file.error), { class: "problem" });
  if (file.reading) readingNotes(details, file.reading);
  const controls = box(details, "controls");
  if (file.state === "added") writeButton(controls, "withdraw_file", file.id, () => withdrawDialog(file));
  if (file.state === "withdrawn") writeButton(controls, "put_back", file.id, decide("accept", file, "done_accept"));
}

// What the watched folder holds that hasn't been added.
function watchedFolder(parent, status) {
  const section = add(parent, "section", "", { id: "watch" });
  note(section, word("watching", status.watching));
  for (const key of ["waiting", "passed_over"].filter((key) => status[key]?.length)) {
    add(section, "h3", word(`files_${key}`, status[`${key}_count`]));
    const items = add(section, "ul", "", { class: "notes" });
    status[key].forEach(({ name, reason }) => add(items, "li", dotted(name, either(reason))));
  }
}

function settingsSection(parent, settings) {
  const section = add(parent, "section", "", { id: "settings" });
  add(section, "h2", word("settings"));
  const changed = (row) => row.value !== row.default;
  const lines = table(section, [
    column("setting", (_, row) => dotted(word(`setting_${row.setting}`), row.setting)),
    ...["value", "default"].map((name) => column(name, (_, row) => row[name] || "–")),
  ], settings);
  lines.forEach((line, i) => line.classList.toggle("changed", changed(settings[i])));
  note(section, word("settings_note"));
}

export async function dataView(parent) {
  const { imports, notes, tables, settings } = withRows(await ask("imports"), "settings");
  const held = imports.filter((file) => file.state === "held");
  if (held.length) add(parent, "h2", word("held_title"));
  held.forEach((file) => heldFile(parent, file));

  add(parent, "h2", word("add_export"));
  const picker = add(add(parent, "label", word("drop_here"), { class: "drop" }), "input", "", {
    type: "file",
    multiple: "",
  });
  add(picker.parentNode, "span", word("choose_files"), { class: "button" }); // the browser's own is in the browser's language
  picker.onchange = () => uploadAll(picker.files);
  if (known.status.watching) watchedFolder(parent, known.status);

  add(parent, "h2", word("export"));
  const links = box(parent, "controls");
  const language = page.chinese ? "zh" : "en";
  tables.forEach((name) =>
    add(links, "a", word(`table_${name}`), { href: `/export/${name}.csv?language=${language}`, download: "" })
  );

  add(parent, "h2", word("read"));
  notes.forEach((pair) => note(parent, either(pair)));
  commonCauses(parent, page.overview.events);
  imports.filter((file) => file.state !== "held").forEach((file, i) => fileEntry(parent, file, i === 0));
  settingsSection(parent, settings);
}
