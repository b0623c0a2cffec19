// The views' data, from the server.
import { rowsOf, withRows } from "report/data.js";
import { page, setup } from "report/state.js";
import { ask } from "serve/server.js";

// The overview is asked for once, until the station changes. `status` is what the server last said that it was doing.
export const known = { overview: null, status: {} };

export function recordsOf({ rows, curves, bands }) {
  return rowsOf(rows).map((row, i) => ({ row, curve: curves[i], band: bands[i] }));
}

const askSketches = async (ids) => recordsOf(await ask("curves", { ids, small: true }));

// A browser that prints from its own menu waits for no answer, so the first alarms' sketches are fetched beforehand.
const READY_FOR_PAPER = 100;
let forPaper = new Map();

async function fetchForPaper(most) {
  const leads = page.overview.alarms.slice(0, most).map((alarm) => alarm.lead);
  const missing = leads.filter((id) => !forPaper.has(id));
  const records = [...forPaper.values(), ...(missing.length ? await askSketches(missing) : [])];
  forPaper = new Map(records.filter(({ row }) => leads.includes(row.id)).map((record) => [record.row.id, record]));
}

export const source = {
  async overview() {
    if (known.overview) return known.overview;
    const overview = withRows(await ask("overview"), "turnouts", "alarms", "events");
    if (!(known.overview?.revision > overview.revision)) known.overview = overview; // answers may overtake each other
    setTimeout(() => page.printing || fetchForPaper(READY_FOR_PAPER).catch(() => {}), 500); // after the view's own questions
    return known.overview;
  },
  period: async (start, end) => withRows(await ask("period", { start, end }), "alarms", "visits"),
  curves: async (ids) => recordsOf(await ask("curves", { ids })),
  sketches: (ids) => (page.printing ? ids.map((id) => forPaper.get(id)).filter(Boolean) : askSketches(ids)),
  beforePrinting: () => fetchForPaper(setup.most_throws),
  async throws(scope, { search, filter, until }) {
    const query = { alarm: search.alarm, ...scope, terms: search.terms, show: filter, until };
    return withRows(await ask("throws", query), "rows");
  },
  async turnout(turnout, [start, end] = []) {
    return withRows(await ask("turnout", { turnout, start, end }), "points", "visits");
  },
  async alarm(id) {
    const { alarms: [alarm], entries, before } = withRows(await ask("alarm", { id }), "alarms", "entries");
    return alarm && Object.assign(alarm, { entries, before });
  },
  async throw(id) {
    const found = await ask("throw", { id });
    if (!found) return null;
    const [record, ...drives] = recordsOf(found);
    return { ...record, drives, previous: found.previous, next: found.next };
  },
};
