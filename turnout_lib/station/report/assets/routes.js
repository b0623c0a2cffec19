// Which view shows, by the part of the address after "#"; and what stands around every view.
const scrolled = new Map();
let shownHash = null;
let drawings = 0;

const hashOf = (view, key) => `#/${view}${key === undefined ? "" : `/${encodeURIComponent(key)}`}`;

function go(view, key) {
  scrolled.delete(hashOf(view, key)); // Back returns to where the reader was, but a link opens at the top
  location.hash = hashOf(view, key);
}

function link(parent, text, view, key) {
  const node = add(parent, "a", text, { href: hashOf(view, key) });
  node.onclick = (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault(); // in the book's frame, the address alone would load the chapter
    go(view, key);
  };
  return node;
}

function drawFrame(view) {
  const title = `${word(setup.logs ? "log_title" : "title")}: ${page.overview.source}`;
  document.documentElement.lang = page.chinese ? "zh" : "en";
  document.title = title;
  document.getElementById("title").textContent = title;
  document.getElementById("language").textContent = page.chinese ? "English" : "中文";
  document.getElementById("print").textContent = word("print");
  document.getElementById("disclaimer").textContent = word(setup.logs ? "log_disclaimer" : "disclaimer");
  const nav = document.querySelector("nav");
  nav.replaceChildren();
  for (const [name, key] of Object.entries(tabs)) {
    link(nav, word(key), name).ariaCurrent = name === view ? "page" : null;
  }
}

async function draw() {
  const turn = ++drawings;
  const [, view = "home", key] = location.hash.split("/");
  const main = document.querySelector("main");
  scrolled.set(shownHash, scrollY);
  shownHash = location.hash;
  const top = scrolled.get(shownHash) ?? 0;
  main.ariaBusy = "true";
  const overview = await source.overview();
  if (turn !== drawings) return;
  page.overview = overview;
  drawFrame(view);
  main.replaceChildren();
  const parent = box(main, "view");
  if (overview.simulated && view !== "home") note(parent, word("simulated"));
  await (own(views, view) ?? views.home)(parent, decodeURIComponent(key ?? ""));
  if (turn !== drawings) return;
  scrollTo(0, top);
  main.ariaBusy = "false";
}

// Charts draw their labels once, so the font must be there first.
async function drawInLanguage() {
  if (page.chinese) await document.fonts.load(`12px ${getComputedStyle(document.body).fontFamily}`, "中");
  await draw();
}

document.getElementById("language").onclick = () => {
  page.chinese = !page.chinese;
  source.keepLanguage?.();
  drawInLanguage();
};
document.getElementById("print").onclick = () => window.print();
window.onhashchange = draw;
drawInLanguage();
