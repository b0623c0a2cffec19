// How each column of a throw, an alarm or a turnout reads.
import { isGiven, toDay, toMinute } from "report/data.js";
import { add } from "report/dom.js";
import { page, setup } from "report/state.js";
import { either, faultName, hasWord, machineName, percent, stationName, told, word } from "report/words.js";

// A name that nobody has confirmed says where it comes from.
function diagnosis(row) {
  const name = either([row.diagnosis, row.diagnosis_zh || faultName(row.diagnosis)]);
  return hasWord(`by ${row.basis}`) && row.finding !== row.diagnosis ? word(`by ${row.basis}`, name) : name;
}

function direction(text) {
  const ends = /^([NRX])-([NRX])$/.exec(text);
  return ends && page.chinese ? `${word(`end_${ends[1]}`)}→${word(`end_${ends[2]}`)}` : text;
}

function forecast(row) {
  if (setup.logs) return "";
  if (!isGiven(row.forecast)) return word("no_forecast", told(row, "no_forecast") || word("past_limit"));
  return word("range", percent(row.forecast), percent(row.forecast_low), percent(row.forecast_high));
}

function throwsLeft(row) {
  if (row.operations_left === 0) return word("past_limit");
  if (!isGiven(row.forecast)) return "";
  if (!isGiven(row.operations_left_low)) return word("beyond");
  if (!isGiven(row.operations_left)) return word("at_least", row.operations_left_low);
  return word("range", row.operations_left, row.operations_left_low, row.operations_left_high ?? "…");
}

function limitDate(row) {
  const [likeliest, soonest] = [row.limit_date, row.limit_date_soonest].map(toDay);
  if (row.operations_left === 0) return word("past_limit");
  if (!likeliest) return soonest && word("not_before", soonest);
  return soonest && soonest < likeliest ? word("soonest", likeliest, soonest) : likeliest;
}

export const findingName = (name) => (hasWord(`outcome_${name}`) ? word(`outcome_${name}`) : faultName(name));

// Columns that say something even when they have no value.
const ALWAYS = {
  turnout: (row) => machineName(row.turnout),
  station: (row) => stationName(row.station),
  forecast,
  operations_left: throwsLeft,
  limit_date: limitDate,
};

// Columns that say more than their value.
const WORDED = {
  diagnosis,
  second_diagnosis: (row) => faultName(row.second_diagnosis),
  finding: (row) => findingName(row.finding),
  direction: (row) => direction(row.direction),
  status: (row) => word(row.status),
  last_status: (row) => word(row.last_status),
  state: (row) => word(`state_${row.state}`),
  stage: (row) => word(row.stage),
  symptom: (row) => word(row.symptom),
  reference: (row) => word(row.reference),
  wear: (row) => percent(row.wear),
  confidence: (row) => percent(row.confidence),
  step_since: (row) => toMinute(row.step_since),
  last_time: (row) => toMinute(row.last_time),
  waiting_since: (row) => toDay(row.waiting_since),
};

export function cell(row, name) {
  if (ALWAYS[name]) return ALWAYS[name](row);
  if (!isGiven(row[name])) return "";
  return WORDED[name]?.(row) ?? told(row, name).toLocaleString("en");
}

export function heading(name) {
  if (name === "forecast") return word("forecast", page.overview.horizon);
  return word(name === "turnout" && setup.logs ? "train" : name);
}

// A column for `table`: a row's cell of that name, or else what `fill` makes of the row.
export function column(name, fill = undefined) {
  function plain(node, row) {
    if (name.endsWith("status") && row[name]) node.classList.add(row[name]);
    return cell(row, name);
  }
  return { name, title: heading(name), fill: fill ?? plain };
}

// Those of the columns `names` that a row has, as a list of terms.
export function facts(parent, row, names, classes = "") {
  const list = add(parent, "dl", "", { class: classes });
  for (const name of names.filter((name) => cell(row, name))) {
    const pair = add(list, "div");
    add(pair, "dt", heading(name));
    add(pair, "dd", cell(row, name), { class: name });
  }
}

export const badge = (parent, status) => add(parent, "span", word(status), { class: `badge ${status}` });
