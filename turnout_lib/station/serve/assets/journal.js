// What people have written, each entry with its undo.
import { alarmPlace } from "report/alarms.js";
import { findingName } from "report/cells.js";
import { toMinute, withRows } from "report/data.js";
import { add, note } from "report/dom.js";
import { list } from "report/lists.js";
import { link } from "report/routes.js";
import { spanOf } from "report/turnouts.js";
import { alarmName, dotted, word } from "report/words.js";
import { ask } from "serve/server.js";
import { write, writeButton } from "serve/writing.js";

// What each kind of entry fills in of its words. The others give their `name`.
const DETAILS = {
  finding: (entry) => [findingName(entry.name), entry.throws],
  visit: (entry) => [word(`kind_${entry.name}`), spanOf(entry)],
  model: (entry) => [entry.name ? word("model", entry.name) : word("no_model")],
  setting: (entry) => [entry.name, entry.value || word("its_default")],
  undo: (entry) => [String(entry.undoes)],
};

const entryText = (entry) => word(`entry_${entry.action}`, ...(DETAILS[entry.action]?.(entry) ?? [entry.name]));

// `what` names the entry in the message that follows.
export function undoButton(parent, entry, what) {
  const undo = () => write("undo", { entries: [entry] }, word("done_undo", what));
  writeButton(add(parent, "span", "", { class: "controls" }), "undo", entry, undo, "small");
}

export function entryLines(parent, entries) {
  for (const entry of entries) {
    const line = add(parent, "p", "", { class: entry.undone_by ? "entry undone" : "entry" });
    add(line, "span", dotted(`#${entry.entry}`, toMinute(entry.written), entry.author), { class: "note" });
    if (entry.turnout) alarmPlace(line, entry);
    if (entry.alarm) link(line, alarmName(entry.alarm), "alarm", entry.alarm);
    add(line, "span", entryText(entry), { class: "what" });
    if (entry.note) add(line, "q", entry.note);
    if (entry.undone_by) add(line, "span", word("undone"), { class: "badge" });
    else if (entry.action !== "undo") undoButton(line, entry.entry, dotted(entry.turnout, entryText(entry)));
  }
}

export async function journalView(parent) {
  const { entries, total } = withRows(await ask("entries"), "entries");
  entries.forEach((entry) => Object.assign(entry, { text: entryText(entry) }));
  add(parent, "h2", word("journal"));
  note(parent, word("journal_note"));
  await list(parent, {
    id: "journal",
    load: () => ({ rows: entries, more: total > entries.length }),
    columns: ["written", "author", "turnout", "text", "note"],
    filters: { all: () => true, standing: (entry) => !entry.undone_by && entry.action !== "undo" },
    usual: "all",
    size: 50,
    draw: entryLines,
    none: "no_entries",
  });
}
