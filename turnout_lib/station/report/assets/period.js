// A period's summary: alarms opened and closed, how long that took, the turnouts that keep failing, and what visits did.
import { alarmPlace } from "report/alarms.js";
import { cell, column, findingName } from "report/cells.js";
import { DAY_S, daysAfter, groupsOf, isGiven, median, rowsOf, secondsOf, toDay } from "report/data.js";
import { add, box, button, empty, note, table } from "report/dom.js";
import { highest } from "report/plot.js";
import { link } from "report/routes.js";
import { page, recall, remember, setup } from "report/state.js";
import { MEASURES } from "report/trend.js";
import { spanOf } from "report/turnouts.js";
import { alarmName, dotted, signedPercent, stationName, word } from "report/words.js";

const USUAL_DAYS = 30;

function duration(seconds) {
  if (seconds < 2 * DAY_S) return word("hours", Math.round(seconds / 360) / 10);
  return word("days", Math.round(seconds / (DAY_S / 10)) / 10);
}

const isWithin = (time, [from, to]) => from <= toDay(time) && toDay(time) <= to;

// What happened to these alarms from the first of two `days` to the second, both included.
function tally(alarms, days) {
  const [, to] = days;
  const opened = alarms.filter((alarm) => isWithin(alarm.opened, days));
  const closed = alarms.filter((alarm) => isWithin(alarm.closed, days));
  const left = alarms.filter((alarm) => toDay(alarm.opened) <= to && (!alarm.closed || toDay(alarm.closed) > to));
  const waits = closed.filter((alarm) => alarm.opened).map((alarm) =>
    Math.max(secondsOf(alarm.closed) - secondsOf(alarm.opened), 0)
  );
  return { opened, closed, left, waits };
}

function totals(parent, alarms, days) {
  const faults = (rows) => rows.filter((alarm) => alarm.status === "fault").length;
  const alarmsAt = (station) => alarms.filter((alarm) => alarm.station === station);
  const stations = rowsOf(page.overview.work.stations).map(({ station }) => [stationName(station), alarmsAt(station)]);
  const parts = stations.length > 1 ? [...stations, [word("all_stations"), alarms]] : stations;
  const columns = [
    column("station", (_, { name }) => name),
    column("opened_count", (_, { opened }) => String(opened.length)),
    column("opened_faults", (_, { opened }) => String(faults(opened))),
  ];
  const closings = [
    column("closed_count", (_, { closed }) => String(closed.length)),
    column("left_count", (_, { left }) => String(left.length)),
    column("median_wait", (_, { waits }) => (waits.length ? duration(median(waits)) : "–")),
    column("longest_wait", (_, { waits }) => (waits.length ? duration(highest(waits)) : "–")),
  ];
  const section = add(parent, "section", "", { id: "totals" });
  table(
    section,
    [...columns, ...(setup.has_store ? closings : [])],
    parts.map(([name, rows]) => ({ name, ...tally(rows, days) })),
  );
  note(section, word(setup.has_store ? "wait_note" : "no_store_note"));
}

function findings(parent, closed) {
  if (!closed.length) return;
  const groups = [...groupsOf(closed, (alarm) => alarm.finding)].sort((a, b) => b[1].length - a[1].length);
  const texts = groups.map(([name, rows]) => `${name ? findingName(name) : word("nothing_recorded")} × ${rows.length}`);
  add(parent, "p", `${word("found_on_closing")} ${dotted(...texts)}`, { id: "found" });
}

// Turnouts with several alarms in the period, or with a problem that came back in it, closed before or not.
function repeats(parent, alarms, days) {
  const isOpened = (alarm) => isWithin(alarm.opened, days);
  const returnsOf = (alarm) => alarm.came_back.split(" ").filter((day) => isWithin(day, days));
  const cameBack = (rows) =>
    rows.filter((alarm) => isOpened(alarm) && alarm.recurrence_of).length + rows.flatMap(returnsOf).length;
  const troubles = alarms.filter((alarm) => isOpened(alarm) || returnsOf(alarm).length);
  const offenders = [...groupsOf(troubles, (alarm) => alarm.turnout).values()]
    .filter((rows) => rows.length > 1 || cameBack(rows))
    .sort((a, b) => b.length - a.length || cameBack(b) - cameBack(a));
  const section = add(parent, "section", "", { id: "repeats" });
  add(section, "h3", word("repeats"));
  if (!offenders.length) return note(section, word("no_repeats"));
  function problems(node, rows) {
    for (const alarm of [...rows].sort((a, b) => a.opened.localeCompare(b.opened))) {
      const line = add(node, "div");
      link(line, alarmName(alarm.alarm_id), "alarm", alarm.alarm_id);
      line.append(" · ", dotted(toDay(alarm.opened), cell(alarm, "finding") || cell(alarm, "diagnosis")));
    }
  }
  table(section, [
    column("turnout", (node, rows) => alarmPlace(node, rows[0])),
    column("opened_count", (_, rows) => String(rows.filter(isOpened).length)),
    column("came_back", (_, rows) => String(cameBack(rows))),
    column("alarms", problems),
  ], offenders);
}

function visitEffects(parent, visits) {
  const section = add(parent, "section", "", { id: "effects" });
  add(section, "h3", word("visit_effects"));
  if (!visits.length) return note(section, word("no_visits"));
  function side(visit, when) {
    const [rise, flagged, throws] = ["rise", "flagged", "throws"].map((name) => visit[`${name}_${when}`]);
    return throws
      ? dotted(isGiven(rise) && signedPercent(rise), word("flagged_of", flagged, throws))
      : word("no_throws_then");
  }
  table(section, [
    column("time", (_, visit) => spanOf(visit)),
    column("turnout", (node, visit) => (visit.turnout ? alarmPlace(node, visit) : word("all_turnouts"))),
    column("work_done", (_, visit) => dotted(word(`kind_${visit.kind ?? ""}`), visit.author)),
    column("measure", (_, visit) => (visit.measure ? word(MEASURES[visit.measure]) : "")),
    column("before", (_, visit) => side(visit, "before")),
    column("after", (_, visit) => side(visit, "after")),
  ], visits);
  note(section, word("effects_note", setup.compared_throws));
}

// The last `count` days up to the latest throw. The span runs on to the latest closing, since closings follow their throws.
function lastDays(count) {
  const { latest, alarms } = page.overview;
  return [daysAfter(latest, 1 - count), [latest, ...alarms.map((alarm) => alarm.closed)].map(toDay).sort().at(-1)];
}

export async function periodView(parent) {
  const title = add(parent, "h2", word("period_title"));
  if (!page.overview.latest) return empty(parent, word(page.overview.counts.records ? "no_dates" : "no_throws"));
  const dates = add(title, "small");
  const controls = box(parent, "controls");
  const ends = ["from", "to"].map((name) =>
    add(add(controls, "label", `${word(name)} `), "input", "", { type: "date", name })
  );
  const body = add(parent, "section", "", { id: "period", class: "sheet" });
  let asked = 0;

  async function show() {
    const turn = ++asked;
    const days = recall("days", lastDays(USUAL_DAYS));
    ends.forEach((input, i) => input.value !== days[i] && Object.assign(input, { value: days[i] }));
    const { alarms, visits } = await page.source.period(...days);
    if (turn !== asked) return;
    dates.textContent = days.join(" – ");
    body.replaceChildren();
    if (days[0] > days[1]) return empty(body, word("backwards"));
    totals(body, alarms, days);
    findings(body, tally(alarms, days).closed);
    repeats(body, alarms, days);
    visitEffects(body, visits);
  }

  function choose(days) {
    if (!days.every((day) => /^\d{4}-/.test(day))) return; // a date is being typed
    remember("days", days);
    return show();
  }

  ends.forEach((input) => input.addEventListener("change", () => choose(ends.map((end) => end.value))));
  [7, USUAL_DAYS, 365].forEach((count) => button(controls, word("last_days", count), () => choose(lastDays(count))));
  await show();
}
