// Puts the drawing in a pose that Python has computed. `runs`, `STAGES` and `INTERVAL_S` are defined by lock.html.

const PIXELS_A_MM = 0.4;
const HOOK_LIFT_DEGREES = 11;
const BOLT_DROP_PIXELS = 10;
const RIGHT_RAIL_X = 290;

const lock = document.getElementById("lock");
const field = (name) => lock.querySelector(`[name=${name}]`);
const set = (selector, name, value) => lock.querySelector(selector).setAttribute(name, value);
const slide = (selector, mm) => set(selector, "transform", `translate(${mm * PIXELS_A_MM},0)`);

function draw() {
  const kind = field("kind").selectedIndex;
  const run = runs[kind][field("obstacle").selectedIndex];
  const sample = Number(field("drive").value);
  const [drive, opening, closing, oldLock, newLock, stage] = run.poses[sample];

  lock.querySelectorAll(".external").forEach((shape) => { shape.style.display = kind ? "" : "none"; });
  lock.querySelector(".internal").style.display = kind ? "none" : "";
  for (const [side, gap, engaged, bolt] of [["left", opening, oldLock, "old"], ["right", closing, newLock, "new"]]) {
    slide(`.blade.${side}`, gap);
    set(`.${side} .hook`, "transform", `rotate(${HOOK_LIFT_DEGREES * Math.min(1, 2 * engaged)},75,112)`);
    set(`.bolt.${bolt}`, "transform", `translate(0,${BOLT_DROP_PIXELS * engaged})`);
    lock.querySelector(`.gap.${side}`).textContent = `${gap} mm`;
  }
  slide(".bar", drive);
  slide(".rod", opening);
  const obstacle = field("obstacle").value * PIXELS_A_MM;
  set(".obstacle", "x", RIGHT_RAIL_X - obstacle);
  set(".obstacle", "width", obstacle && Math.max(obstacle, 2));

  const stroke = lock.querySelector(".stroke");
  stroke.textContent = `${stroke.dataset.label} ${drive} mm`;
  lock.querySelector(".told").textContent = STAGES[stage][kind];
  lock.querySelector(".curve").innerHTML = run.chart;
  const drawn = lock.querySelector(".drawn");
  drawn.setAttribute("width", Number(drawn.dataset.left) + (sample + 1) * INTERVAL_S * drawn.dataset.perSecond);
}

lock.addEventListener("input", draw);
draw();
