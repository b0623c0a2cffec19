// Follow the server's work, show what changes, and tell the reader what happened.
import { draw } from "report/app.js";
import { DAY_S, secondsOf, toMinute } from "report/data.js";
import { add, box, button } from "report/dom.js";
import { link } from "report/routes.js";
import { page } from "report/state.js";
import { either, word } from "report/words.js";
import { ask, NoAnswer, Refusal } from "serve/server.js";
import { known } from "serve/source.js";

const POLL_MS = { idle: 2000, busy: 300 };
// How long a message and its undo button stay. After that, the journal still offers the undo.
const MESSAGE_MS = 60_000;
// A redrawing waits for a pause this long in the reader's typing and clicking, so as not to cut into a word or a drag.
const PAUSE_MS = 1000;
// A watched folder that brings no throw for this long has probably lost its feed.
const STARVED_DAYS = 3;
// What the server is doing that shows in a view, besides the store's revision.
const SHOWN_IN_VIEWS = ["retraining", "retrain_failure", "watching", "waiting", "passed_over"];

const troubles = add(document.body, "div", "", { id: "troubles", role: "alert" });
document.querySelector("main").before(troubles);
const activity = add(document.body, "div", "", { id: "activity", role: "status" });
const workLine = box(activity, "work");
const messageLine = box(activity, "message");
const following = { timer: 0, lastTouched: -Infinity, isStale: false, ownJob: null, troubles: "" };

// Show a message, and return the place for its buttons. A failure stays until it is dismissed or the view is left.
export function tell(text, kind = "") {
  messageLine.replaceChildren();
  messageLine.className = `message ${kind}`;
  add(messageLine, "span", text);
  const actions = add(messageLine, "span");
  setTimeout(() => actions.isConnected && kind !== "failed" && messageLine.replaceChildren(), MESSAGE_MS);
  button(messageLine, "×", () => messageLine.replaceChildren()).ariaLabel = word("dismiss");
  return actions;
}

// Tells a test or a benchmark that drives the page whether the view may be about to change.
export function markBusy(isBusy) {
  document.body.dataset.busy = String(isBusy);
}

const clearFailure = () => messageLine.matches(".failed") && messageLine.replaceChildren();

// What needs a person, whichever view is open.
function showTroubles() {
  const { held, watch_failure: watch, notify_failure: notify } = known.status;
  const { latest } = page.overview ?? {};
  const isStarved = known.status.watching && latest && Date.now() / 1000 - secondsOf(latest) > STARVED_DAYS * DAY_S;
  const texts = [
    isStarved && word("nothing_since", toMinute(latest)),
    notify && either(notify),
    watch && either(watch),
    held && word("held_count", held),
  ];
  if (following.troubles === JSON.stringify(texts)) return;
  following.troubles = JSON.stringify(texts);
  troubles.replaceChildren();
  const lines = texts.filter(Boolean).map((text) => add(troubles, "p", `${text} `));
  if (held) link(lines.at(-1), word("decide"), "data");
}

function showWork() {
  const { job, busy, failure, lost } = known.status;
  const doing = following.ownJob ?? job ?? (busy && { step: "judging" });
  const trouble = lost ?? (failure && word("job_failed", either(failure)));
  workLine.replaceChildren();
  workLine.className = trouble ? "work failed" : "work";
  if (trouble) add(workLine, "span", trouble);
  else if (doing) {
    add(workLine, "span", word(`step_${doing.step}`, doing.subject));
    add(workLine, "progress", "", doing.share ? { value: doing.share } : {});
  }
}

// Show a job of the page's own, or with null that it has ended.
export function showJob(job) {
  following.ownJob = job;
  showWork();
}

export function refresh() {
  known.overview = null;
  following.isStale = false;
  return draw();
}

// Ask what the server is doing, redraw if the station has changed, and go on doing so.
export async function follow() {
  clearTimeout(following.timer);
  const status = await ask("status").catch((error) => ({ ...known.status, lost: error.message }));
  const before = known.status;
  known.status = status;
  showWork();
  showTroubles();
  const differs = (name) => JSON.stringify(before[name]) !== JSON.stringify(status[name]);
  const isDrawing = document.querySelector("main").ariaBusy === "true";
  following.isStale ||= Boolean(before.lost) || SHOWN_IN_VIEWS.some(differs);
  const isBehind = !status.lost && (following.isStale || status.revision !== page.overview?.revision);
  const isBusy = !status.lost && (status.busy || isBehind);
  markBusy(isBusy || Boolean(following.ownJob));
  clearTimeout(following.timer);
  following.timer = setTimeout(follow, isBusy ? POLL_MS.busy : POLL_MS.idle);
  if (isBehind && !isDrawing && !page.printing && performance.now() - following.lastTouched > PAUSE_MS) await refresh();
}

export async function startFollowing() {
  for (const touch of ["keydown", "input", "pointerdown", "pointermove"]) {
    document.querySelector("main").addEventListener(touch, (event) => {
      const onlyHovers = event instanceof PointerEvent && !event.buttons;
      if (!onlyHovers) following.lastTouched = performance.now();
    });
  }
  addEventListener("hashchange", clearFailure);
  addEventListener("unhandledrejection", (event) => {
    if (!(event.reason instanceof Refusal)) return;
    event.preventDefault();
    if (!(event.reason instanceof NoAnswer)) return tell(event.reason.message, "failed");
    known.status = { ...known.status, lost: event.reason.message }; // so the view is drawn again when the server is back
    showWork();
  });
  known.status = await ask("status").catch((error) => ({ lost: error.message }));
  following.timer = setTimeout(follow, POLL_MS.busy);
}
