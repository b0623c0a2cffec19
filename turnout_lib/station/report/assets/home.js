// The first view's parts: the alarms, with what is known of the station as a whole.
import { alarmList } from "report/alarms.js";
import { badge } from "report/cells.js";
import { isGiven, toDay, toMinute } from "report/data.js";
import { add, box, note } from "report/dom.js";
import { byColumn } from "report/lists.js";
import { link } from "report/routes.js";
import { page, setup } from "report/state.js";
import { either, machineName, told, word } from "report/words.js";

// A line names this many turnouts, and counts the rest.
const MOST_NAMED = 8;

function summary(parent) {
  const { counts, latest } = page.overview;
  const parts = [
    word("summary", counts.records, counts.machines, counts.faults, counts.warnings),
    counts.explained && word("explained_count", counts.explained),
    latest && word("latest_throw", toMinute(latest)),
    counts.without_step && word("no_step", counts.without_step),
  ];
  add(parent, "p", parts.filter(Boolean).join(" "), { id: "summary" });
}

function turnoutLine(parent, id, lead, turnouts, textOf) {
  if (!turnouts.length) return;
  const line = add(parent, "p", lead, { id, class: "links" });
  turnouts.slice(0, MOST_NAMED).forEach((row) => link(line, textOf(row), "turnout", row.turnout));
  if (turnouts.length > MOST_NAMED) link(line, word("and_more", turnouts.length - MOST_NAMED), "turnouts");
}

// Wear raises no alarm until its warning limit, but greasing is planned before that.
function dueSoon(parent) {
  const due = page.overview.turnouts.filter((row) => isGiven(row.days_left) && row.days_left <= setup.due_days);
  const textOf = (row) =>
    word(row.days_left ? "due_in" : "due_now", machineName(row.turnout), Math.ceil(row.days_left));
  turnoutLine(parent, "due", word("due_soon", setup.due_days), due.sort(byColumn("days_left")), textOf);
}

// What the whole station did together, such as a dip in the supply: told once, and no alarm.
export function commonCauses(parent, events) {
  for (const event of events) {
    const line = add(parent, "p", "", { class: "event" });
    badge(line, "explained");
    line.append(" ", told(event, "reason"));
  }
}

// On a phone the alarms come first, and the lines about the station follow them.
export async function standing(parent, events, size) {
  const section = box(parent, "standing");
  const about = box(section, "about");
  summary(about);
  dueSoon(about);
  const silent = page.overview.turnouts.filter((row) => row.silent);
  turnoutLine(
    about,
    "silent",
    word("silent_lead"),
    silent,
    (row) => word("silent_since", machineName(row.turnout), toDay(row.last_time)),
  );
  const remarked = page.overview.turnouts.filter((row) => row.remark && !row.silent);
  turnoutLine(about, "remarked", word("remarked"), remarked, (row) => machineName(row.turnout));
  if (!setup.logs) await alarmList(box(section), page.overview.alarms, { size });
  commonCauses(parent, events);
}

// What the reader and the detector said of one file.
export function readingNotes(parent, { notes, skipped, skipped_count: count }) {
  const items = add(parent, "ul", "", { class: "notes" });
  notes.forEach((pair) => add(items, "li", either(pair)));
  if (!count) return note(parent, word("none_skipped"));
  const details = add(parent, "details");
  add(details, "summary", word("skipped_rows", count));
  skipped.forEach(([file, row, ...reason]) => note(details, word("skipped_row", file, String(row), either(reason))));
}
