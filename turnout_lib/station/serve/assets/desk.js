// The controls that the server's page adds to the shared views.
import { keepInPlace } from "report/alarms.js";
import { isFlagged } from "report/data.js";
import { add, box, button } from "report/dom.js";
import { go } from "report/routes.js";
import { page } from "report/state.js";
import { dotted, word } from "report/words.js";
import { alarmSubject, findingDialog, labelDialog, localNow, referenceDialog, visitDialog } from "serve/forms.js";
import { entryLines, undoButton } from "serve/journal.js";
import { steadily, write, writeButton } from "serve/writing.js";

export const desk = {
  redraw: steadily,

  alarm(parent, alarm) {
    const controls = box(parent, "controls");
    const { alarm_id: id, throws, state } = alarm;
    // With the count of throws that the reader saw, the server can refuse to close over one that has come since.
    const act = (action) => write(action, { alarm: id, throws }, word(`done_${action}`, alarmSubject(alarm)));
    function acknowledge() {
      keepInPlace(alarm);
      return act("acknowledge");
    }
    if (state === "open") writeButton(controls, "acknowledge", id, acknowledge);
    writeButton(controls, "record_finding", id, () => findingDialog(alarm), state === "closed" ? "" : "primary");
    const toggle = state === "closed" ? "reopen" : "close";
    writeButton(controls, toggle, id, () => act(toggle));
  },

  history(parent, alarm) {
    if (alarm.entries.length) add(parent, "h2", word("journal"));
    entryLines(parent, alarm.entries);
  },

  turnout(parent, row) {
    if (!row.turnout || !page.overview.latest) return; // a visit needs a name to go by, and throws with times
    const controls = box(parent, "controls");
    const changed = row.step_since ?? row.last_time ?? localNow();
    button(controls, word("log_visit"), () => visitDialog(row.turnout));
    button(controls, word("new_reference"), () => referenceDialog(row.turnout, changed));
  },

  visit: (line, visit) => undoButton(line, visit.entry, dotted(visit.turnout, word(`kind_${visit.kind ?? ""}`))),

  throw(parent, row) {
    const controls = box(parent, "controls");
    button(controls, word("label_this"), () => labelDialog([row.id], row));
    if (isFlagged(row)) button(controls, word("label_like"), () => go("label", row.id));
    if (row.turnout && row.time) {
      button(controls, word("reference_from_here"), () => referenceDialog(row.turnout, row.time));
    }
  },
};
