// Writing an entry, safely.
//
// A write changes the list under the pointer, and so does a new alarm. The second half of a double click would then
// land on another alarm's button. So buttons that write are disabled during a write, and for a moment after they move.
import { all, button } from "report/dom.js";
import { word } from "report/words.js";
import { follow, markBusy, refresh, tell } from "serve/activity.js";
import { ask } from "serve/server.js";

// Windows takes clicks up to 0.9 s apart for a double click.
const STEADY_MS = 1000;
const lock = { writes: 0, until: 0, timer: 0 };

const isLocked = () => lock.writes > 0 || performance.now() < lock.until;
const writeButtons = () => all("button[data-writes]");

function applyLock() {
  for (const node of writeButtons()) node.disabled = isLocked();
  clearTimeout(lock.timer);
  if (performance.now() < lock.until) lock.timer = setTimeout(applyLock, lock.until - performance.now() + 1);
}

// A button that writes, or opens a form that does. `subject` says on what.
export function writeButton(parent, key, subject, act, classes = "") {
  const node = button(parent, word(key), act, classes);
  node.dataset.writes = `${key} ${subject}`;
  node.disabled = isLocked();
  return node;
}

// Call `swap`, which replaces the view, perhaps by the same view drawn afresh.
export function steadily(swap, isSameView) {
  const layout = () => String(writeButtons().map((node) => [node.dataset.writes, node.offsetLeft, node.offsetTop]));
  const before = layout();
  swap();
  if (isSameView && layout() !== before) lock.until = performance.now() + STEADY_MS;
  applyLock();
}

export const author = () => localStorage.getItem("author") ?? "";

// Write an entry, show its effect, say what was `done`, and offer to take it back.
export async function write(action, entry, done) {
  lock.writes++;
  applyLock();
  try {
    const { entries } = await ask(action, {}, { author: author(), ...entry });
    const actions = tell(done);
    if (entries?.length) {
      writeButton(actions, "undo", entries, () => write("undo", { entries }, word("done_undo", done)));
    }
  } finally { // a refusal too may mean that the station has changed
    markBusy(true);
    refresh().catch(() => {}).finally(() => {
      lock.writes--;
      applyLock();
      return follow(); // which says so if the server is away
    });
  }
}
