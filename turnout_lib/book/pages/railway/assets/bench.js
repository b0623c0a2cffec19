// Shows one step of a throw that Python has computed. `bench` and `runs` are defined by bench.html.

// Relays act within hundredths of a second, so a step is shown for at least this long.
const SHORTEST_STEP_MS = 900;
const LONGEST_STEP_MS = 4000;

const field = (name) => bench.querySelector(`[name=${name}]`);
const parts = bench.querySelectorAll("[data-part]");
let run;
let index;
let animation = null;

// The curve and the blades, `share` of the way from this step to the next.
function drawMotion(share) {
  const step = run.steps[index];
  const next = run.steps[index + 1] ?? step;
  const time = step.time + share * (next.time - step.time);
  const drawn = bench.querySelector(".drawn");
  drawn.setAttribute("width", Number(drawn.dataset.left) + time * drawn.dataset.perSecond + 1);
  const gap = 12 * (step.position + (step.turning ? share * (next.position - step.position) : 0));
  bench.querySelector(".blades").setAttribute("d", `M90,${9 + gap}L340,16M90,${29 + gap}L340,34M110,${9 + gap}v20`);
}

function showStep(number) {
  index = number;
  const step = run.steps[index];
  const up = step.up.split(" ");
  parts.forEach((part) => { part.dataset.state = step.parts[part.dataset.part]; });
  bench.querySelectorAll(".relay").forEach((relay) => relay.classList.toggle("up", up.includes(relay.dataset.relay)));
  bench.querySelector(".told").textContent = `${index + 1}/${run.steps.length} · ${step.time.toFixed(2)} s · ${step.text}`;
  field("back").disabled = index === 0;
  field("next").disabled = index === run.steps.length - 1;
  drawMotion(0);
}

function pause() {
  cancelAnimationFrame(animation);
  animation = null;
  field("play").textContent = field("play").dataset.play;
}

function play() {
  showStep(field("next").disabled ? 1 : index + 1);
  field("play").textContent = field("play").dataset.pause;
  let began = performance.now();
  const frame = () => {
    if (field("next").disabled) return pause();
    const realMs = 1000 * (run.steps[index + 1].time - run.steps[index].time);
    const share = (performance.now() - began) / Math.min(LONGEST_STEP_MS, Math.max(SHORTEST_STEP_MS, realMs));
    if (share < 1) {
      drawMotion(share);
    } else {
      began = performance.now();
      showStep(index + 1);
    }
    animation = requestAnimationFrame(frame);
  };
  frame();
}

function choose() {
  pause();
  run = runs[field("case").selectedIndex][field("start").selectedIndex];
  bench.querySelector(".curve").innerHTML = run.chart;
  parts.forEach((part) => part.classList.toggle("broken", run.broken.includes(Number(part.dataset.part))));
  showStep(0);
}

field("case").onchange = choose;
field("start").onchange = choose;
field("play").onclick = () => (animation ? pause() : play());
field("back").onclick = () => { pause(); showStep(index - 1); };
field("next").onclick = () => { pause(); showStep(index + 1); };
choose();
