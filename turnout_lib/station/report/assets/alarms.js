// The alarms as cards, and one alarm.
import { badge, cell, facts } from "report/cells.js";
import { curveSection, sketch } from "report/curve.js";
import { groupsOf, isWaiting, toMinute } from "report/data.js";
import { add, box, empty, note } from "report/dom.js";
import { list } from "report/lists.js";
import { link } from "report/routes.js";
import { page, setup } from "report/state.js";
import { throwList } from "report/throws.js";
import { alarmName, dotted, machineName, word } from "report/words.js";

const COLUMNS = ["turnout", "status", "state", "diagnosis", "opened", "latest", "reason", "check_first", "finding"];
const FILTERS = {
  waiting: isWaiting,
  new: (alarm) => alarm.state === "open",
  acknowledged: (alarm) => alarm.state === "acknowledged",
  fresh: (alarm) => alarm.fresh,
  closed: (alarm) => alarm.state === "closed",
  all: () => true,
};

// An acknowledged alarm ranks lower, but its card stays where it was until the reader leaves the view.
const kept = new Map();
addEventListener("hashchange", () => kept.clear());
const keptPlace = (alarm) => (alarm.state === "acknowledged" ? kept.get(alarm.alarm_id) : undefined);
const groupOf = (alarm) => keptPlace(alarm)?.group ?? alarm.group;

function inPlace(alarms) {
  const rows = setup.groups.map((group) => alarms.filter((alarm) => alarm.group === group && !keptPlace(alarm)));
  for (const alarm of alarms.filter(keptPlace).sort((a, b) => keptPlace(a).place - keptPlace(b).place)) {
    rows[setup.groups.indexOf(groupOf(alarm))].splice(keptPlace(alarm).place, 0, alarm);
  }
  return rows.flat();
}

export function keepInPlace({ alarm_id: id, group }) {
  const place = inPlace(page.overview.alarms).filter((alarm) => groupOf(alarm) === group).findIndex((alarm) =>
    alarm.alarm_id === id
  );
  kept.set(id, { group, place });
}

// The station of an alarm that concerns all its turnouts, and otherwise undefined.
export const wholeStation = ({ turnout }) => /^(.*?) ?all turnouts$/.exec(turnout)?.[1];

// A link to the turnout of an alarm, a job or an entry; or to the station, if it concerns all its turnouts.
export function alarmPlace(parent, { turnout }) {
  const station = wholeStation({ turnout });
  if (station !== undefined) return link(parent, machineName(turnout), "station", station);
  return link(parent, machineName(turnout), "turnout", turnout);
}

function alarmTitle(parent, alarm, tag) {
  const title = add(parent, tag);
  badge(title, alarm.status);
  alarmPlace(title, alarm);
  add(title, "span", cell(alarm, "diagnosis"), { class: "diagnosis" });
  if (alarm.state !== "open") add(title, "span", cell(alarm, "state"), { class: "badge state" });
  if (alarm.fresh && isWaiting(alarm)) badge(title, "fresh");
}

function sinceThen({ normal_since: count }) {
  if (!count) return word("not_normal_since");
  return word(count < setup.most_normal_since ? "normal_since" : "normal_long_since", count);
}

function alarmStory(parent, alarm) {
  const line = note(parent, "");
  link(line, alarmName(alarm.alarm_id), "alarm", alarm.alarm_id);
  line.append(
    " · ",
    dotted(
      alarm.opened && word("since", toMinute(alarm.opened)),
      alarm.throws ? word("alarm_throws", alarm.throws) : word("no_longer_flagged"),
      alarm.throws > 1 && alarm.latest && word("last_seen", toMinute(alarm.latest)),
      alarm.throws && isWaiting(alarm) && sinceThen(alarm),
    ),
  );
  if (alarm.returned && alarm.state === "open") {
    add(parent, "p", word(alarm.second_diagnosis ? "returned_or_grown" : "returned"), { class: "recurrence" });
  }
  if (alarm.recurrence_of) {
    const text = word("recurrence", String(alarm.recurrence_of));
    link(add(parent, "p", "", { class: "recurrence" }), text, "alarm", alarm.recurrence_of);
  }
}

// Returns the place for the card's sketch.
function alarmCard(parent, alarm) {
  const card = add(parent, "article", "", {
    class: `card ${alarm.status} ${alarm.state}`,
    "data-alarm": alarm.alarm_id,
  });
  const text = box(card, "text");
  alarmTitle(text, alarm, "h4");
  alarmStory(text, alarm);
  facts(text, alarm, ["reason", "second_diagnosis", "check_first", "finding"]);
  page.desk.alarm(text, alarm);
  return Object.assign(link(card, "", "throw", alarm.lead), { className: "sketch", ariaLabel: word("open_throw") });
}

async function alarmCards(parent, alarms) {
  const places = [...groupsOf(alarms, groupOf)].flatMap(([group, members]) => {
    add(parent, "h3", word(setup.has_store || group !== "passed" ? `group_${group}` : "group_passed_alone"), {
      class: "group",
    });
    return members.map((alarm) => alarmCard(parent, alarm));
  });
  const records = await page.source.sketches(alarms.map((alarm) => alarm.lead));
  places.forEach((place, i) =>
    sketch(place, records.find(({ row }) => row?.id === alarms[i].lead && row.alarm === alarms[i].alarm_id))
  );
}

// A heading with the counts, and the cards.
export function alarmList(parent, alarms, { usual = "waiting", size }) {
  const waiting = alarms.filter(isWaiting);
  const faults = waiting.filter((alarm) => alarm.status === "fault").length;
  const acknowledged = waiting.filter(FILTERS.acknowledged).length;
  const title = add(parent, "h2", word("alarms"));
  if (waiting.length) add(title, "small", word("alarm_counts", faults, waiting.length - faults));
  if (acknowledged) add(title, "small", word("acknowledged_count", acknowledged));
  const { counts, alarms: all } = page.overview;
  const wanted = new Set(alarms);
  return list(parent, {
    id: "alarms",
    load: () => ({ rows: inPlace(all).filter((alarm) => wanted.has(alarm)), more: counts.alarms > all.length }),
    columns: COLUMNS,
    filters: setup.has_store ? FILTERS : { waiting: isWaiting, all: FILTERS.all },
    usual,
    size,
    draw: alarmCards,
    none: counts.records ? "no_alarms" : "no_throws",
  });
}

export async function alarmView(parent, id) {
  const alarm = await page.source.alarm(id);
  if (!alarm) return empty(parent, word("not_here"));
  alarmTitle(parent, alarm, "h2");
  alarmStory(parent, alarm);
  facts(parent, alarm, ["reason", "second_diagnosis", "stage", "symptom", "likely_cause", "check_first", "finding"]);
  page.desk.alarm(parent, alarm);
  const [lead] = await page.source.curves([alarm.lead]);
  if (lead?.row?.alarm === alarm.alarm_id) curveSection(parent, lead); // its file may have been taken out
  if (alarm.before) link(box(parent, "controls"), word("throw_before"), "throw", alarm.before.id);
  page.desk.history(parent, alarm);
  await throwList(parent, { alarm: alarm.alarm_id }, "all");
}
