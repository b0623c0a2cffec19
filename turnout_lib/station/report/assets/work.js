// From alarms to work: the summary by station, one station, and the week's plan.
import { alarmList, alarmPlace } from "report/alarms.js";
import { badge, cell, column } from "report/cells.js";
import { daysAfter, groupsOf, rowsOf, toDay, toMinute, withRows } from "report/data.js";
import { add, box, empty, note, options, table } from "report/dom.js";
import { leadTo } from "report/lists.js";
import { go, link } from "report/routes.js";
import { page, setup } from "report/state.js";
import { turnoutList } from "report/turnouts.js";
import { alarmName, dotted, machineName, percent, stationName, told, word } from "report/words.js";

const COUNTS = [
  "machines",
  "wrong_now",
  "open_faults",
  "open_warnings",
  "unseen",
  "waiting_since",
  "near_limit",
  "silent_count",
];

const asOf = (title) => page.overview.latest && add(title, "small", word("as_of", toMinute(page.overview.latest)));

export function stationsView(parent) {
  const stations = rowsOf(page.overview.work.stations);
  const alarms = new Map(page.overview.alarms.map((alarm) => [alarm.alarm_id, alarm]));
  asOf(add(parent, "h2", word("stations_title")));
  if (!stations.length) return empty(parent, word("no_throws"));
  function firstAlarm(node, { first_alarm: id }) {
    if (id) link(node, dotted(machineName(alarms.get(id).turnout), cell(alarms.get(id), "diagnosis")), "alarm", id);
  }
  const counts = COUNTS.filter((name) => setup.has_store || name !== "unseen");
  const columns = [
    ...["station", "status", ...counts, "last_time"].map((name) => column(name)),
    column("first_alarm", firstAlarm),
  ];
  const section = add(parent, "section", "", { id: "stations", class: "sheet" });
  table(section, columns, stations).forEach((line, i) => leadTo(line, ["station", stations[i].station]));
  note(section, word("stations_note", setup.due_days));
}

export async function stationView(parent, name = "") {
  const turnouts = page.overview.turnouts.filter((row) => row.station === name);
  if (!turnouts.length) return empty(parent, word("not_here"));
  add(parent, "h2", stationName(name));
  link(box(parent, "controls"), word("plan_title"), "plan", name);
  await alarmList(parent, page.overview.alarms.filter((alarm) => alarm.station === name), { size: 5 });
  await turnoutList(parent, turnouts);
}

function dueText({ days }) {
  const { latest } = page.overview;
  if (!days) return word("at_once");
  return latest ? daysAfter(latest, days) : word("within_days", days);
}

// Each kind of job fills in what is wrong, and gives why and what to check.
const JOBS = {
  alarm: {
    what(node, { alarm }) {
      badge(node, alarm.status);
      node.append(` ${cell(alarm, "diagnosis")} `);
      link(node, alarmName(alarm.alarm_id), "alarm", alarm.alarm_id);
    },
    why: ({ alarm }) =>
      dotted(
        told(alarm, "reason"),
        word("alarm_throws", alarm.throws),
        alarm.latest && word("last_seen", toDay(alarm.latest)),
      ),
    check: ({ alarm }) => told(alarm, "check_first") || word("check_curve"),
  },
  wear: {
    what: () => word("job_wear"),
    why: ({ row }) =>
      dotted(
        word("why_wear", word(row.measure), percent(row.wear)),
        row.operations_left === 0 ? word("past_limit") : row.limit_date && word("why_date", cell(row, "limit_date")),
      ),
    check: ({ row }) => word(row.measure.endsWith("peak") ? "check_lock" : "check_wear"),
  },
  silence: {
    what: () => word("job_silence"),
    why: ({ row }) => word("why_silence", toMinute(row.last_time)),
    check: () => word("check_silence"),
  },
};

export function planView(parent, station) {
  const { plan, stations } = withRows(page.overview.work, "plan", "stations");
  const alarms = new Map(page.overview.alarms.map((alarm) => [alarm.alarm_id, alarm]));
  const turnouts = new Map(page.overview.turnouts.map((row) => [row.turnout, row]));
  const about = (job) => ({ alarm: alarms.get(job.alarm_id), row: turnouts.get(job.turnout) });
  asOf(add(parent, "h2", word("plan_title")));
  if (stations.length > 1) {
    const select = add(box(parent, "controls"), "select", "", { name: "station", "aria-label": word("station") });
    const names = [undefined, ...stations.map((row) => row.station)];
    options(select, names.map((name, i) => [i, i ? stationName(name) : word("all_stations")]), names.indexOf(station));
    select.onchange = () => go("plan", names[select.value]);
  }
  const section = add(parent, "section", "", { id: "plan", class: "sheet" });
  const jobs = plan.filter((job) => station === undefined || job.station === station);
  if (!jobs.length) empty(section, word("no_jobs"));
  const columns = [
    column("due", (_, job) => dueText(job)),
    column("turnout", alarmPlace),
    column("job", (node, job) => JOBS[job.job].what(node, about(job))),
    column("reason", (_, job) => JOBS[job.job].why(about(job))),
    column("check_first", (_, job) => JOBS[job.job].check(about(job))),
    column("signed", () => ""), // for a pen
  ];
  for (const [name, rows] of groupsOf(jobs, (job) => job.station)) {
    add(add(section, "h3", stationName(name)), "small", word("job_count", rows.length));
    table(section, columns, rows).forEach((line, i) => line.classList.toggle("urgent", !rows[i].days));
  }
  note(section, word("plan_note"));
}
