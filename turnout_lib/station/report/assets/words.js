// Words in the reader's language.
import { own } from "report/data.js";
import { page, setup } from "report/state.js";

// One of a pair of English and Chinese.
export const either = (pair) => (page.chinese && pair[1]) || pair[0];
export const hasWord = (key) => Object.hasOwn(setup.words, key);
export const percent = (share) => `${Math.round(100 * share) || 0}%`;
export const signedPercent = (share) => (Math.round(100 * share) > 0 ? "+" : "") + percent(share);
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

// An entry of words.yml, with {0}, {1} filled in. "{0|throw|throws}" gives the number and the noun that fits it.
export function word(key, ...values) {
  if (!hasWord(key)) return String(key);
  return either(setup.words[key]).replace(/\{(\d)(?:\|([^|}]*)\|([^|}]*))?\}/g, (_, place, one, many) => {
    const value = values[place] ?? "";
    return value.toLocaleString("en") + (one ? ` ${value === 1 ? one : many}` : "");
  });
}

// A column that has its Chinese beside it.
export const told = (row, name) => either([row[name], row[`${name}_zh`]]);
export const faultName = (name) => either([name, own(page.overview.names, name)]);
export const stationName = (name) =>
  name || (page.overview.counts.stations > 1 ? word("unnamed") : page.overview.source);

// An alarm on a whole station has "STATION all turnouts" in place of a turnout's name.
export const machineName = (name) => (name ? name.replace(/all turnouts$/, (whole) => word(whole)) : word("unnamed"));
export const alarmName = (number) => word("alarm", String(number));
