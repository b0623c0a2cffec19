// The report: everything that it shows is in the page itself.
import { start } from "report/app.js";
import { groupsOf, own, rowsOf, secondsOf, toDay, withRows } from "report/data.js";
import { add, box } from "report/dom.js";
import { readingNotes, standing } from "report/home.js";
import { byColumn } from "report/lists.js";
import { setup } from "report/state.js";
import { throwsView } from "report/throws.js";
import { otherDrives, turnoutsView } from "report/turnouts.js";
import { SHARED_TABS, SHARED_VIEWS } from "report/views.js";
import { word } from "report/words.js";

const { content } = setup;
const overview = withRows(content.overview, "turnouts", "alarms", "events");
const everyThrow = rowsOf(content.throws); // in order of time
const throwsById = new Map(everyThrow.map((row) => [String(row.id), row]));
const throwsByTurnout = groupsOf(everyThrow, (row) => row.turnout);
const listed = everyThrow.filter((row) => !row.earlier).reverse().sort(byColumn("status", -1));
const visits = rowsOf(content.visits);

const throwsOf = (name) => throwsByTurnout.get(name) ?? [];
const groupOf = (name) => overview.turnouts.find((row) => row.turnout === name)?.turnout_group;
const throwsIn = (alarm) => everyThrow.filter((row) => row.alarm === alarm);
const neighbour = (row, step) => throwsOf(row.turnout)[throwsOf(row.turnout).indexOf(row) + step];

function recordOf(id) {
  const curve = own(content.curves, id);
  return { row: throwsById.get(String(id)), curve, text: own(content.texts, id), band: content.bands?.[curve?.band] };
}

// The throw of another drive that went with this one.
function throwBeside(row, name) {
  const apart = (other) => Math.abs(secondsOf(other.time) - secondsOf(row.time));
  const near = throwsOf(name).filter((other) => other.time && apart(other) <= content.together_s);
  return near.sort((a, b) => apart(a) - apart(b))[0];
}

const source = {
  overview: () => overview,
  period: (from, to) => ({
    alarms: overview.alarms,
    visits: visits.filter((visit) => from <= toDay(visit.time) && toDay(visit.time) <= to),
  }),
  curves: (ids) => ids.map(recordOf),
  sketches: (ids) => ids.map(recordOf),
  alarm(id) {
    const alarm = overview.alarms.find((alarm) => String(alarm.alarm_id) === id);
    const [first] = throwsIn(alarm?.alarm_id);
    return alarm && Object.assign(alarm, { before: first && neighbour(first, -1) });
  },
  throws({ turnout, alarm }) {
    if (alarm !== undefined) return { rows: throwsIn(alarm).reverse() };
    return { rows: turnout === undefined ? listed : [...throwsOf(turnout)].reverse() };
  },
  turnout: (name) => ({
    visits: visits.filter((visit) => [name, groupOf(name), ""].includes(visit.turnout)),
    ahead: own(content.forecasts, name),
    points: setup.logs ? [] : throwsOf(name).map((row, i) => Object.assign(row, { number: i + 1 })),
  }),
  throw(id) {
    const record = recordOf(id);
    const { row } = record;
    if (!row) return null;
    const beside = (row.time ? otherDrives(row.turnout) : []).map((name) => throwBeside(row, name)).filter(Boolean);
    const drives = beside.map((other) => recordOf(other.id));
    return { ...record, drives, previous: neighbour(row, -1)?.id, next: neighbour(row, 1)?.id };
  },
};

function readingView(parent) {
  add(parent, "h2", word("read"));
  readingNotes(add(parent, "section", "", { id: "notes" }), content.reading);
}

// The report opens with all its lists, so that it prints whole.
async function homeView(parent) {
  await standing(parent, overview.events, 5);
  for (const view of [turnoutsView, throwsView, readingView]) await view(box(parent));
}

start({
  source,
  views: { ...SHARED_VIEWS, home: homeView, read: readingView },
  tabs: { home: "overview", ...(setup.logs ? { turnouts: "trains", throws: "logs" } : SHARED_TABS), read: "read" },
  storage: "sessionStorage", // the next report opens in the language that it was written in
});
