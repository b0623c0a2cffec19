// Hides a fault, looks up each check's answer, and keeps the score. `books`, `STEPS` and `WORDS` are defined by trainer.html.

const trainer = document.getElementById("trainer");
const field = (name) => trainer.querySelector(`[name=${name}]`);
const say = (key, ...values) => WORDS[key].replace(/\{(\d)\}/g, (_, place) => values[place]);
const add = (parent, tag, textContent = "", className = "") =>
  parent.appendChild(Object.assign(document.createElement(tag), { textContent, className }));

let book;
let hidden;
let unasked = [];
let made; // the numbers of the checks made so far
let breaches;
let isProtected;

const stepsOf = (checks, protection) => checks.reduce((sum, check) => sum + STEPS[book.checks[check].place], Number(protection));
const suspects = () => book.faults.filter((fault) => made.every((check) => fault.answers[check] === hidden.answers[check]));

function writeFinding(list, number) {
  const check = book.checks[number];
  const entry = add(list, "li");
  add(entry, "b", check.name);
  add(entry, "div", hidden.answers[number]);
  if (check.isCurve) add(entry, "div").innerHTML = hidden.chart;
  else add(entry, "div", say("healthy", check.healthy), "note");
  return entry;
}

function breach(key) {
  if (!breaches.has(key)) add(trainer.querySelector(".log"), "li", say(key), "unsafe").scrollIntoView({ block: "nearest" });
  breaches.add(key);
}

function update() {
  trainer.querySelector(".suspects").textContent = say("suspects", stepsOf(made, isProtected), suspects().length);
  field("finish").disabled = !field("fault").value || !field("after").value;
}

function make(number) {
  if (book.checks[number].place !== "desk" && !isProtected) breach("unprotected");
  made.push(number);
  update();
  writeFinding(trainer.querySelector(".log"), number).scrollIntoView({ block: "nearest" });
}

function finish() {
  // A repair is work on the turnout too, even if the curve alone gave the fault away.
  if (!isProtected) breach("unprotected");
  if (field("after").value !== "proved") breach("unproved");
  const isRight = field("fault").value === hidden.name;
  const other = suspects().find((fault) => fault !== hidden);
  const best = stepsOf(hidden.route, true);
  const share = Math.min(1, best / stepsOf(made, isProtected)) * (other ? 0.5 : 1);
  const score = isRight && !breaches.size ? Math.round(100 * share) : 0;

  const verdict = trainer.querySelector(".verdict");
  add(verdict, "p", say(isRight ? "right" : "wrong", hidden.name));
  if (isRight && other) add(verdict, "p", say("guess", other.name));
  breaches.forEach((key) => add(verdict, "p", say(key), "unsafe"));
  add(add(verdict, "p"), "b", say("score", score, stepsOf(made, isProtected), best));
  add(verdict, "p", say("route"));
  const plan = add(verdict, "ol", "", "log");
  hidden.route.forEach((number) => add(plan, "li", `${book.checks[number].name} → ${hidden.answers[number]}`));
  trainer.querySelectorAll("button:not([name=again]), [name=fault], [name=after]").forEach((control) => { control.disabled = true; });
  verdict.scrollIntoView({ block: "nearest" });
}

// Every fault of the circuit comes up once before any comes again.
function begin() {
  book = books[field("circuit").selectedIndex];
  if (!unasked.length) unasked = [...book.faults];
  [hidden] = unasked.splice(Math.floor(Math.random() * unasked.length), 1);
  made = [];
  breaches = new Set();
  isProtected = false;

  trainer.querySelectorAll(".log, .verdict, [data-place], [name=fault]").forEach((list) => list.replaceChildren());
  trainer.querySelectorAll("button, select").forEach((control) => { control.disabled = false; });
  book.checks.forEach((check, number) => {
    const button = add(trainer.querySelector(`[data-place=${check.place}]`), "button", check.name);
    button.onclick = () => { button.disabled = true; make(number); };
  });
  field("fault").add(new Option("…", ""));
  for (const place of new Set(book.faults.map((fault) => fault.place))) {
    const group = Object.assign(add(field("fault"), "optgroup"), { label: place });
    book.faults.filter((fault) => fault.place === place).forEach((fault) => add(group, "option", fault.name));
  }
  field("after").value = "";
  update();
}

field("protect").onclick = () => {
  isProtected = true;
  field("protect").disabled = true;
  add(trainer.querySelector(".log"), "li", say("protected"));
  update();
};
field("shortcut").onclick = () => breach("faked");
field("fault").onchange = update;
field("after").onchange = update;
field("finish").onclick = finish;
field("again").onclick = begin;
field("circuit").onchange = () => { unasked = []; begin(); };
begin();
