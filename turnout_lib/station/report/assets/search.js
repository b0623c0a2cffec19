// What a search asks for: words in any order, all of which a row must have, and perhaps an alarm's number.

const ALARM = /(?:alarm|报警)\s*#?(\d+)|(\d+)\s*号报警/;
const DATE = /\b((?:19|20)\d\d)[-/.年](\d\d?)(?:[-/.月](\d\d?)日?|月|\b)/g;
const DAY_OF_MONTH = /(\d\d?)月(\d\d?)日?/g;

export const folded = (text) => text.normalize("NFKC").toLowerCase();
const dashed = (...parts) => parts.filter(Boolean).map((part) => part.padStart(2, "0")).join("-");

// Dates are respelt as the lists show them, so that 2024/3/5 and 3月5日 find 2024-03-05.
export function parseSearch(typed) {
  const text = folded(typed);
  const [, english, chinese] = ALARM.exec(text) ?? [];
  const terms = text
    .replace(ALARM, " ")
    .replace(DATE, (_, year, month, day) => dashed(year, month, day))
    .replace(DAY_OF_MONTH, (_, month, day) => `-${dashed(month, day)}`)
    .split(/[\s,、]+/)
    .filter(Boolean);
  const number = english ?? chinese;
  return { terms, alarm: number && Number(number) };
}

// `textOf(row)` gives all that a row says, folded.
export function isFound({ terms, alarm }, row, textOf) {
  if (alarm !== undefined && alarm !== (row.alarm_id ?? row.alarm)) return false;
  return terms.every((term) => textOf(row).includes(term));
}
