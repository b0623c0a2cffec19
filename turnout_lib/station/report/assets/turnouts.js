// The turnouts as a table, and one turnout.
import { alarmList, wholeStation } from "report/alarms.js";
import { badge, facts } from "report/cells.js";
import { byNumberWithin, toMinute } from "report/data.js";
import { add, empty } from "report/dom.js";
import { asTable, BY_STATUS, list } from "report/lists.js";
import { link } from "report/routes.js";
import { page, setup } from "report/state.js";
import { throwList } from "report/throws.js";
import { trendSection } from "report/trend.js";
import { dotted, machineName, word } from "report/words.js";

const WEAR = ["step_since", "wear", "forecast", "operations_left", "limit_date"];
const COLUMNS = [
  "rank",
  "turnout",
  "status",
  "diagnosis",
  "last_status",
  "operations",
  "faults",
  "warnings",
  ...WEAR,
  "remark",
];

export function turnoutList(parent, rows) {
  add(parent, "h2", word(setup.logs ? "trains" : "turnouts"));
  const draw = asTable((row) => ["turnout", row.turnout]);
  return list(parent, {
    id: "turnouts",
    load: () => ({ rows }),
    columns: COLUMNS,
    filters: BY_STATUS,
    usual: "all",
    size: 25,
    draw,
  });
}

export const turnoutsView = (parent) => turnoutList(parent, page.overview.turnouts);

export function otherDrives(name) {
  const { turnouts } = page.overview;
  const group = turnouts.find((row) => row.turnout === name)?.turnout_group;
  const drives = turnouts.filter((row) => group && row.turnout_group === group && row.turnout !== name);
  return drives.map((row) => row.turnout).sort(byNumberWithin);
}

export const spanOf = ({ time, until }) => toMinute(time) + (until ? ` – ${toMinute(until)}` : "");

export async function turnoutView(parent, name = "") {
  const row = page.overview.turnouts.find((row) => row.turnout === name);
  if (!row) return empty(parent, word("not_here"));
  badge(add(parent, "h2", machineName(name)), row.status);
  facts(parent, row, ["last_status", "diagnosis", ...WEAR], "tiles");
  facts(parent, row, ["remark"]);
  if (otherDrives(name).length) {
    const line = add(parent, "p", word("other_drives"), { class: "links" });
    otherDrives(name).forEach((other) => link(line, other, "turnout", other));
  }
  const trend = await page.source.turnout(name);
  if (trend.points.length) await trendSection(parent, row, trend);
  page.desk.turnout(parent, row);
  if (trend.visits.length) add(parent, "h2", word("visits"));
  for (const visit of trend.visits) {
    const text = dotted(spanOf(visit), word(`kind_${visit.kind ?? ""}`), visit.author, visit.note);
    page.desk.visit(add(parent, "p", text, { class: "visit" }), visit);
  }
  const alarms = page.overview.alarms.filter((alarm) => alarm.turnout === name || wholeStation(alarm) === row.station);
  if (alarms.length) await alarmList(parent, alarms, { usual: "all", size: 3 });
  await throwList(parent, { turnout: name }, "all");
}
