// The report's source: everything is in the page itself.
const content = setup.content;
const everyThrow = rowsOf(content.throws); // in order of time
const throwsById = new Map(everyThrow.map((row) => [String(row.id), row]));
const listed = everyThrow.filter((row) => !row.earlier).reverse().sort(byColumn("status", -1));
const overview = withRows(content.overview, "turnouts", "alarms", "events");
const throwsOf = (name) => everyThrow.filter((row) => row.turnout === name);

function recordOf(id) {
  const row = throwsById.get(String(id));
  const curve = own(content.curves, id);
  return { row, curve, text: own(content.texts, id), band: content.bands?.[curve?.band] };
}

// The throw of another drive that went with this one.
function throwBeside(row, name) {
  const apart = (other) => Math.abs(secondsOf(other.time) - secondsOf(row.time));
  return throwsOf(name).filter((other) => other.time && apart(other) <= content.together_s).sort((a, b) => apart(a) - apart(b))[0];
}

const source = {
  overview: async () => overview,
  curves: async (ids) => ids.map(recordOf),
  alarm: async (id) => overview.alarms.find((alarm) => String(alarm.alarm_id) === id),
  async throws({ turnout, alarm }) {
    if (alarm !== undefined) return { rows: everyThrow.filter((row) => row.alarm === alarm).reverse() };
    return { rows: turnout === undefined ? listed : throwsOf(turnout).reverse() };
  },
  async turnout(name) {
    const visits = rowsOf(content.visits ?? {}).filter((visit) => [name, ""].includes(visit.turnout));
    return { visits, ahead: own(content.forecasts, name), points: setup.logs ? [] : throwsOf(name) };
  },
  async throw(id) {
    const record = recordOf(id);
    if (!record.row) return null;
    const { row } = record;
    const series = throwsOf(row.turnout);
    const at = series.indexOf(row);
    const drives = row.time ? otherDrives(row.turnout) : [];
    const beside = drives.map((name) => throwBeside(row, name)).filter(Boolean);
    return { ...record, previous: series[at - 1]?.id, next: series[at + 1]?.id, drives: beside.map((other) => recordOf(other.id)) };
  },
};

function readingView(parent) {
  add(parent, "h2", word("read"));
  readingNotes(add(parent, "section", "", { id: "notes" }), content.reading);
}

// The report opens with all its lists, so that it prints whole.
views.home = (parent) => {
  summary(parent);
  dueSoon(parent);
  commonCauses(parent, overview.events);
  const sections = [...(setup.logs ? [] : [alarmsView]), turnoutsView, throwsView, readingView];
  return Promise.all(sections.map((view) => view(box(parent, ""))));
};
views.read = readingView;
const tabs = { home: "overview", turnouts: setup.logs ? "trains" : "turnouts", throws: setup.logs ? "logs" : "throws", read: "read" };
