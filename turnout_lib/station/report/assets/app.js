// What stands around every view, and the drawing of one.
import { own } from "report/data.js";
import { all, box, empty } from "report/dom.js";
import { dropUnusedPlots } from "report/plot.js";
import { link, route, scrolled } from "report/routes.js";
import { page, setup } from "report/state.js";
import { word } from "report/words.js";

const main = document.querySelector("main");
const byId = (id) => document.getElementById(id);
// A page that can't write has no controls to add.
const NO_DESK = { alarm() {}, history() {}, turnout() {}, visit() {}, throw() {}, redraw: (swap) => swap() };
const app = { views: {}, tabs: {}, shownHash: null, drawings: 0 };

function drawFrame() {
  const title = `${word(setup.logs ? "log_title" : "title")}: ${page.overview.source}`;
  const caution = [page.overview.simulated && word("simulated"), word(setup.logs ? "log_caution" : "caution")];
  document.documentElement.lang = page.chinese ? "zh" : "en";
  document.title = title;
  byId("title").textContent = title;
  byId("language").textContent = page.chinese ? "English" : "中文";
  byId("print").textContent = word("print");
  byId("caution").textContent = caution.filter(Boolean).join(" ");
  byId("disclaimer").textContent = setup.logs ? "" : word("disclaimer");
  const nav = document.querySelector("nav");
  nav.replaceChildren();
  for (const [view, key] of Object.entries(app.tabs)) {
    const tab = link(nav, word(key), view);
    if (view !== route().view) continue;
    tab.ariaCurrent = "page";
    nav.scrollLeft = tab.offsetLeft - nav.clientWidth / 2; // on a phone the tabs are one line, which scrolls
  }
}

// Put a drawn view in place of the one shown. If it is the same view afresh, the reader's cursor stays where it was.
function swap(drawn) {
  const isSameView = app.shownHash === location.hash;
  const { name, selectionStart, selectionEnd } = /** @type {HTMLInputElement} */ (document.activeElement);
  scrolled.set(app.shownHash, scrollY);
  app.shownHash = location.hash;
  drawFrame();
  main.replaceChildren(drawn);
  dropUnusedPlots();
  scrollTo(0, scrolled.get(location.hash) ?? 0);
  const field = all("main input, main select").find((field) => field.name === name);
  if (!field || !name || !isSameView || document.querySelector("dialog[open]")) return;
  field.focus({ preventScroll: true });
  if (field.type === "search") field.setSelectionRange(selectionStart, selectionEnd);
}

// The view is drawn aside and shown whole, so the old one stays usable meanwhile, and stays if the server is away.
export async function draw() {
  const turn = ++app.drawings;
  const { view, key } = route();
  const choices = JSON.stringify(history.state);
  const drawn = box(new DocumentFragment(), "view");
  main.ariaBusy = "true";
  try {
    page.overview = await page.source.overview();
    // Charts draw their labels once, so the font must be there first.
    if (page.chinese) await document.fonts.load('12px "Report Chinese"', "中").catch(() => {});
    await (own(app.views, view) ?? app.views.home)(drawn, key);
    if (turn !== app.drawings) return;
    if (choices !== JSON.stringify(history.state)) return await draw(); // the reader has typed on meanwhile
    page.desk.redraw(() => swap(drawn), app.shownHash === location.hash);
  } catch (error) {
    if (turn === app.drawings && app.shownHash !== location.hash) {
      app.shownHash = null;
      main.replaceChildren();
      empty(main, word("not_loaded"));
    }
    throw error;
  } finally {
    if (turn === app.drawings) main.ariaBusy = "false";
  }
}

// On paper, a list has all its rows.
function setPrinting(printing) {
  if (page.printing === printing) return;
  page.printing = printing;
  return Promise.all(all(".list").map((section) => section.refill()));
}

// A browser may refuse storage, as to a frame. The language then lasts until the page is left.
function keepLanguage(storage, language = undefined) {
  const key = `language ${location.pathname}`;
  try {
    if (language) globalThis[storage].setItem(key, language);
    return globalThis[storage].getItem(key);
  } catch {
    return null;
  }
}

// `views` draw into a parent, given the address's key. `tabs` name the views that have one, and their words.
// `storage` is where the choice of language is kept: "localStorage" or "sessionStorage".
export function start({ source, views, tabs, storage, desk = NO_DESK }) {
  Object.assign(app, { views, tabs });
  Object.assign(page, { source, desk, chinese: (keepLanguage(storage) ?? setup.language) === "zh" });
  byId("language").onclick = () => {
    page.chinese = !page.chinese;
    keepLanguage(storage, page.chinese ? "zh" : "en");
    return draw();
  };
  byId("print").onclick = async () => {
    await source.beforePrinting?.();
    await setPrinting(true);
    requestAnimationFrame(() => setTimeout(print)); // once the charts have been painted
  };
  addEventListener("beforeprint", () => setPrinting(true));
  addEventListener("afterprint", () => setPrinting(false));
  addEventListener("hashchange", draw);
  return draw();
}
