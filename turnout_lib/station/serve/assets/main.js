// The server's page: the shared views with controls that write, and the views that only it has.
import { start } from "report/app.js";
import { DAY_S, secondsOf } from "report/data.js";
import { button } from "report/dom.js";
import { standing } from "report/home.js";
import { page } from "report/state.js";
import { SHARED_TABS, SHARED_VIEWS } from "report/views.js";
import { word } from "report/words.js";
import { startFollowing } from "serve/activity.js";
import { desk } from "serve/desk.js";
import { dataView, uploadAll } from "serve/files.js";
import { visitDialog } from "serve/forms.js";
import { journalView } from "serve/journal.js";
import { labelView } from "serve/label.js";
import { modelsView } from "serve/models.js";
import { source } from "serve/source.js";

// Older common causes are in the Data view.
const RECENT_EVENT_DAYS = 7;

function homeView(parent) {
  const { events, latest } = page.overview;
  const isRecent = (event) => latest && secondsOf(latest) - secondsOf(event.end) < RECENT_EVENT_DAYS * DAY_S;
  return standing(parent, events.filter(isRecent), 10);
}

async function turnoutsView(parent) {
  await SHARED_VIEWS.turnouts(parent);
  if (page.overview.latest) button(parent.querySelector(".controls"), word("log_visit"), () => visitDialog(""));
}

if (location.search) history.replaceState(history.state, "", `/${location.hash}`); // the token is in a cookie by now
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  if (event.dataTransfer.files.length) uploadAll(event.dataTransfer.files);
});

await startFollowing();
start({
  source,
  desk,
  views: {
    ...SHARED_VIEWS,
    home: homeView,
    turnouts: turnoutsView,
    label: labelView,
    model: modelsView,
    data: dataView,
    journal: journalView,
  },
  tabs: { home: "alarms", ...SHARED_TABS, label: "label", model: "models", data: "data", journal: "journal" },
  storage: "localStorage",
});
