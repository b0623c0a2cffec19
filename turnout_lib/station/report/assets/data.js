// Tables and times, as they arrive.

export const DAY_S = 86400;
export const GRAVITY = { normal: 0, explained: 1, warning: 2, fault: 3 };

export const isGiven = (value) => value !== null && value !== undefined && value !== "";
export const isFlagged = (row) => GRAVITY[row.status] >= GRAVITY.warning;
export const isWaiting = (alarm) => alarm.state !== "closed";
// A turnout may be called "constructor", so a lookup by a user's text must not find what every object inherits.
export const own = (map, key) => (map && Object.hasOwn(map, key) ? map[key] : undefined);
export const byNumberWithin = new Intl.Collator("zh", { numeric: true }).compare; // so that 2# comes before 10#

// Arrays of integers arrive in base 64.
export function integersOf(base64, bytesEach) {
  const characters = atob(base64);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return new { 1: Int8Array, 2: Int16Array, 4: Int32Array }[bytesEach](bytes.buffer);
}

// A table arrives as each column's different values and a code for each row. Rows look their cells up when asked.
/** @returns {any[]} */
export function rowsOf(columns = {}) {
  class Row {
    constructor(place) {
      this.place = place;
    }
  }
  let length = 0;
  for (const [name, { values, codes: packed, bytes }] of Object.entries(columns)) {
    const codes = integersOf(packed, bytes);
    length = codes.length;
    Object.defineProperty(Row.prototype, name, {
      get() {
        return values[codes[this.place]] ?? null;
      },
    });
  }
  return Array.from({ length }, (_, place) => new Row(place));
}

export function withRows(content, ...tables) {
  return { ...content, ...Object.fromEntries(tables.map((name) => [name, rowsOf(content[name])])) };
}

// Rows by their key, in the order in which the keys first occur.
export function groupsOf(rows, keyOf) {
  const groups = new Map();
  for (const row of rows) {
    if (!groups.has(keyOf(row))) groups.set(keyOf(row), []);
    groups.get(keyOf(row)).push(row);
  }
  return groups;
}

export function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

// Station time has no zone. It is reckoned as if it were UTC, so that the browser's own zone changes nothing.
export const secondsOf = (time) => Date.parse(`${time.slice(0, 10)}T${time.slice(11, 19) || "00:00"}Z`) / 1000;
export const timeOf = (seconds) => new Date(1000 * seconds).toISOString().slice(0, 19).replace("T", " ");
export const toMinute = (time) => time?.slice(0, 16) ?? "";
export const toDay = (time) => time?.slice(0, 10) ?? "";
export const daysAfter = (time, days) => toDay(timeOf(secondsOf(time) + days * DAY_S));
