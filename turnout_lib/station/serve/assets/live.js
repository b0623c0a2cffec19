// The page's source: the server. It also follows the server's work, and shows what changes.
const POLL_MS = { idle: 2000, busy: 300 };
const MESSAGE_MS = 60_000; // after that, the journal still offers the undo
const activity = add(document.body, "div", "", { id: "activity", role: "status" });
const workLine = box(activity, "work");
const messageLine = box(activity, "message");
const server = { status: {}, upload: null, overview: null, timer: 0 };

if (location.search) history.replaceState(null, "", `/${location.hash}`); // the token is in a cookie by now
page.chinese = (localStorage.getItem("language") ?? setup.language) === "zh";

// Something that the reader is to be told, in their language.
class Refusal extends Error {}

async function ask(name, query = {}, body = undefined) {
  const given = Object.entries(query).filter(([key, value]) => isGiven(value) || (key === "turnout" && value === ""));
  const posted = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/${name}?${new URLSearchParams(given)}`, posted).catch(() => {
    throw new Refusal(word(body ? "not_saved" : "no_server"));
  });
  if (response.ok) return response.json();
  const { error } = await response.json().catch(() => ({}));
  throw new Refusal(error ? either(error) : word(response.status === 403 ? "no_token" : "server_failed"));
}

function tell(text, kind = "") {
  messageLine.replaceChildren();
  messageLine.className = `message ${kind}`;
  add(messageLine, "span", text);
  const actions = add(messageLine, "span");
  setTimeout(() => actions.isConnected && kind !== "failed" && messageLine.replaceChildren(), MESSAGE_MS);
  button(messageLine, "×", () => messageLine.replaceChildren()).ariaLabel = word("dismiss");
  return actions;
}

addEventListener("hashchange", () => messageLine.matches(".failed") && messageLine.replaceChildren());

window.onunhandledrejection = (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  tell(event.reason.message, "failed");
};

const recordsOf = ({ rows, curves, bands }) => rowsOf(rows).map((row, i) => ({ row, curve: curves[i], band: bands[i] }));

const source = {
  keepLanguage: () => localStorage.setItem("language", page.chinese ? "zh" : "en"),
  async overview() {
    server.overview ??= withRows(await ask("overview"), "turnouts", "alarms", "events");
    return server.overview;
  },
  curves: async (ids) => recordsOf(await ask("curves", { ids: JSON.stringify(ids) })),
  throws: async (wanted) => withRows(await ask("throws", wanted), "rows"),
  turnout: async (turnout, [start, end] = []) => withRows(await ask("turnout", { turnout, start, end }), "points", "visits"),
  async alarm(id) {
    const { alarms: [alarm], entries } = withRows(await ask("alarm", { id }), "alarms", "entries");
    return alarm && Object.assign(alarm, { entries });
  },
  async throw(id) {
    const found = await ask("throw", { id });
    if (!found) return null;
    const [record, ...drives] = recordsOf(found);
    return { ...record, drives, previous: found.previous, next: found.next };
  },
};

function refresh() {
  server.overview = null;
  return draw();
}

function showWork() {
  const { job, busy, failure, lost } = server.status;
  const doing = server.upload ?? job ?? (busy && { step: "judging" });
  const trouble = lost ?? (failure && word("job_failed", either(failure)));
  workLine.replaceChildren();
  workLine.className = trouble ? "work failed" : "work";
  if (trouble) add(workLine, "span", trouble);
  else if (doing) {
    add(workLine, "span", word(`step_${doing.step}`, doing.subject));
    add(workLine, "progress", "", doing.share ? { value: doing.share } : {});
  }
}

// Redrawing would take a half-filled form, or a choice of throws, from under the reader's hands.
const isAtWork = () => document.querySelector("dialog[open], input:focus:not([type=file]), select:focus, .offer input:checked");

async function follow() {
  clearTimeout(server.timer);
  const before = server.status;
  server.status = await ask("status").catch((error) => ({ lost: error.message }));
  showWork();
  const { revision, busy, retraining, lost } = server.status;
  const changed = server.overview && !lost && (revision !== server.overview.revision || (before.retraining && !retraining));
  document.body.dataset.busy = Boolean(busy || changed);
  clearTimeout(server.timer);
  server.timer = setTimeout(follow, busy || changed ? POLL_MS.busy : POLL_MS.idle);
  if (changed && !isAtWork()) await refresh();
}

// Write an entry, show its effect, and offer to take it back.
async function write(action, entry) {
  const { entries } = await ask(action, {}, { author: localStorage.getItem("author") ?? "", ...entry });
  const actions = tell(word(`done_${action}`));
  if (entries?.length) button(actions, word("undo"), () => write("undo", { entries }));
  document.body.dataset.busy = true;
  refresh().finally(follow);
}

function upload(file) {
  if (file.size > setup.most_bytes) throw new Refusal(word("too_large", file.name, setup.most_bytes / 2 ** 20));
  const show = (share) => {
    server.upload = { step: "sending", subject: file.name, share };
    showWork();
  };
  return new Promise((resolve, reject) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" }); // fetch doesn't tell its progress
    request.open("POST", `/api/upload?${new URLSearchParams({ name: file.name })}`);
    request.upload.onprogress = (event) => show(event.loaded / event.total);
    request.onloadend = () => {
      server.upload = null;
      if (request.status === 200) resolve();
      else reject(new Refusal(request.response?.error ? either(request.response.error) : word("not_sent", file.name)));
    };
    show(0);
    request.send(file);
  });
}

async function uploadAll(files) {
  go("data");
  document.body.dataset.busy = true;
  for (const file of [...files]) await upload(file).catch((error) => tell(error.message, "failed"));
  await follow();
}

window.ondragover = (event) => event.preventDefault();
window.ondrop = (event) => {
  event.preventDefault();
  if (event.dataTransfer.files.length) uploadAll(event.dataTransfer.files);
};
follow();
