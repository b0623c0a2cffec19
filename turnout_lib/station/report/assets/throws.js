// The throws as a table, and one throw.
import { badge, cell, facts } from "report/cells.js";
import { curveSection, unitsOf, zoomingTogether } from "report/curve.js";
import { isGiven } from "report/data.js";
import { add, box, empty } from "report/dom.js";
import { asTable, BY_STATUS, list } from "report/lists.js";
import { link } from "report/routes.js";
import { page, setup } from "report/state.js";
import { alarmName, dotted, machineName, word } from "report/words.js";

const COLUMNS = "file turnout time direction status level1 diagnosis confidence reason check_first finding"
  .split(" ");
const VERDICT =
  "reason level1 diagnosis second_diagnosis confidence alternative stage symptom likely_cause check_first finding"
    .split(" ");

// `scope` may name a turnout or an alarm.
export function throwList(parent, scope, usual) {
  add(parent, "h2", word(setup.logs ? "logs" : "throws"));
  return list(parent, {
    id: "operations",
    load: (choice) => page.source.throws(scope, choice),
    columns: COLUMNS,
    filters: BY_STATUS,
    usual,
    size: 25,
    draw: asTable((row) => ["throw", row.id]),
    dated: Boolean(page.overview.latest),
  });
}

export function throwsView(parent) {
  const { faults, warnings } = page.overview.counts;
  return throwList(parent, {}, faults + warnings ? "flagged" : "all");
}

function otherDrives(parent, drives, charts) {
  add(parent, "h2", word("beside"));
  const grid = box(parent, "charts");
  for (const drive of drives) {
    const place = box(grid, "drive");
    const name = add(place, "h3");
    link(name, dotted(drive.row.turnout, drive.row.time), "throw", drive.row.id);
    badge(name, drive.row.status);
    if (drive.curve) charts.add(place, drive, unitsOf(drive)[0]);
  }
}

export async function throwView(parent, id) {
  const record = await page.source.throw(id);
  if (!record) return empty(parent, word("not_here"));
  const { row } = record;
  const title = add(parent, "h2");
  link(title, machineName(row.turnout), "turnout", row.turnout);
  add(title, "span", dotted(...["file", "time", "direction"].map((name) => cell(row, name))));
  badge(title, row.status);
  const steps = box(parent, "controls");
  if (isGiven(record.previous)) link(steps, word("previous_throw"), "throw", record.previous);
  if (isGiven(record.next)) link(steps, word("next_throw"), "throw", record.next);
  if (row.alarm) link(steps, alarmName(row.alarm), "alarm", row.alarm);
  facts(parent, row, row.status === "normal" && !setup.logs ? ["finding"] : VERDICT);
  const charts = zoomingTogether("seconds");
  curveSection(parent, record, charts);
  page.desk.throw(parent, row);
  if (record.drives.length) otherDrives(parent, record.drives, charts);
  facts(parent, row, ["reference", "operation_id"], "note");
}
