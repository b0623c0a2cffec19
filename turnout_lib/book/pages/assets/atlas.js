// The fault explorer and the drill. `machines` is defined by atlas.html.

const ENGLISH = {
  explore: "Explore.",
  exploreNote: "Simulated faults; their signatures are not field-verified. The healthy throw is grey.",
  drill: "Name this fault.",
  drillNote: "(simulated; the signatures are not field-verified)",
  machine: "Machine", fault: "Fault", severity: "Severity", next: "Next curve", right: "Right.", wrong: "No.",
  time: "time (s)", current: "current (A)", power: "power (W)",
  ungraded: "this fault has no degrees",
  degree: (step, steps) => `${step} of ${steps}, for this fault`,
  phase: (name) => `phase ${name}`,
  tally: (right, asked) => `${right} of ${asked} right`,
  name: (fault) => fault.name,
  signature: (fault) => fault.signature,
  about: (f) => `It is ${f.name} (${f.zh}): ${f.signature}. Likely cause: ${f.cause[0]}. Check first: ${f.check[0]}.`,
};
const CHINESE = {
  explore: "浏览图谱。",
  exploreNote: "故障均为仿真，其特征未经现场验证。灰色是正常曲线。",
  drill: "这是什么故障？",
  drillNote: "（仿真曲线，故障特征未经现场验证）",
  machine: "转辙机", fault: "故障", severity: "严重程度", next: "下一条曲线", right: "正确。", wrong: "不对。",
  time: "时间（秒）", current: "电流（A）", power: "功率（W）",
  ungraded: "这种故障没有轻重之分",
  degree: (step, steps) => `本故障 ${steps} 级中的第 ${step} 级`,
  phase: (name) => `${name} 相`,
  tally: (right, asked) => `${asked} 题中答对 ${right} 题`,
  name: (fault) => fault.zh,
  signature: (fault) => fault.signature_zh,
  about: (f) => `这是${f.zh}（${f.name}）：${f.signature_zh}。可能的原因：${f.cause[1]}。首先检查：${f.check[1]}。`,
};
const words = document.documentElement.lang.startsWith("zh") ? CHINESE : ENGLISH;
document.querySelectorAll(".atlas [data-word]").forEach((node) => { node.textContent = words[node.dataset.word]; });

// Drawing

const COLOURS = ["#1f8ad0", "#D55E00", "#009E73"];
const DASHES = ["", "6 3", "2 3"];
const HEIGHT = 250;
const MARGIN = { left: 52, right: 8, top: 8, bottom: 36 };

function add(svg, tag, attributes, text = "") {
  const node = svg.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  Object.entries(attributes).forEach(([key, value]) => node.setAttribute(key, value));
  node.textContent = text;
}

// Up to seven round numbers from 0 to `top`.
function ticks(top) {
  const unit = 10 ** Math.floor(Math.log10(top / 3));
  const step = unit * [1, 2, 5, 10].find((n) => top / (n * unit) < 7);
  return Array.from({ length: Math.floor(top / step) + 1 }, (_, i) => +(i * step).toPrecision(3));
}

function plot(svg, machine, curve, description) {
  const width = Math.max(280, svg.clientWidth);
  const channels = [...curve, ...machine.healthy];
  const seconds = Math.max(...channels.map((values) => values.length)) * machine.interval;
  const top = Math.max(...channels.flat()) * 1.05;
  const x = (time) => MARGIN.left + (time / seconds) * (width - MARGIN.left - MARGIN.right);
  const y = (value) => HEIGHT - MARGIN.bottom - (value / top) * (HEIGHT - MARGIN.bottom - MARGIN.top);
  const points = (values) => values.map((value, i) => `${x(i * machine.interval)},${y(value)}`).join(" ");
  const line = (values, style) => add(svg, "polyline", { fill: "none", points: points(values), ...style });

  svg.replaceChildren();
  svg.setAttribute("viewBox", `0 0 ${width} ${HEIGHT}`);
  svg.setAttribute("aria-label", description);
  add(svg, "path", { d: `M${x(0)},${y(top)}V${y(0)}H${x(seconds)}`, fill: "none", stroke: "currentColor" });
  ticks(seconds).forEach((time) => add(svg, "text", { x: x(time), y: y(0) + 15, "text-anchor": "middle" }, time));
  ticks(top).forEach((value) => add(svg, "text", { x: x(0) - 5, y: y(value) + 4, "text-anchor": "end" }, value));
  add(svg, "text", { x: width / 2, y: HEIGHT - 4, "text-anchor": "middle" }, words.time);
  add(svg, "text", { transform: `translate(11,${y(top / 2)}) rotate(-90)`, "text-anchor": "middle" }, words[machine.quantity]);
  line(machine.healthy[0], { stroke: "#9998", "stroke-width": 5 });
  curve.forEach((values, i) => {
    line(values, { stroke: COLOURS[i], "stroke-width": 1.6, "stroke-dasharray": DASHES[i] });
    if (curve.length > 1) {
      add(svg, "text", { x: width, dx: `${4.7 * (i - curve.length)}em`, y: 18, style: `fill:${COLOURS[i]}` }, words.phase(machine.channels[i]));
    }
  });
}

// The explorer

const atlas = document.getElementById("atlas");
const field = (name) => atlas.querySelector(`[name=${name}]`);

function explore() {
  const machine = machines[field("machine").value];
  const fault = machine.faults[field("fault").selectedIndex];
  const graded = fault.curves.length > 1;
  const step = graded ? Number(field("severity").value) : 0;
  field("severity").disabled = !graded;
  atlas.querySelector("output").value = graded ? words.degree(step + 1, fault.curves.length) : words.ungraded;
  atlas.querySelector(".about").textContent = words.about(fault);
  plot(atlas.querySelector("svg"), machine, fault.curves[step], words.signature(fault));
}

function listFaults() {
  const faults = machines[field("machine").value].faults;
  field("fault").replaceChildren(...faults.map((fault) => new Option(`${fault.name} ${fault.zh}`)));
  explore();
}

field("machine").onchange = listFaults;
field("fault").onchange = explore;
field("severity").oninput = explore;
listFaults();

// The drill

// Each tap moves the buttons, so the second of a double tap would land on another one.
const DOUBLE_TAP_MS = 400;
// The mildest degrees can't be named by eye.
const DEGREES_ASKED = 3;

const drill = document.getElementById("drill");
const takeAny = (items) => items.splice(Math.floor(Math.random() * items.length), 1)[0];
let unasked = [];
let asked = 0;
let right = 0;
let lastTap = -Infinity;

function onSingleTap(button, action) {
  button.onclick = (event) => {
    if (event.timeStamp - lastTap < DOUBLE_TAP_MS) return;
    lastTap = event.timeStamp;
    action();
  };
}

// Every fault of every machine comes up once before any comes again.
function ask() {
  if (!unasked.length) {
    unasked = Object.entries(machines).flatMap(([kind, { faults }]) => faults.map((fault) => ({ kind, fault })));
  }
  const { kind, fault } = takeAny(unasked);
  drill.querySelector(".kind").textContent = kind;
  drill.querySelector(".about").textContent = "";
  plot(drill.querySelector("svg"), machines[kind], takeAny(fault.curves.slice(-DEGREES_ASKED)), words.signature(fault));

  const buttons = new Map(machines[kind].faults.map((choice) => [choice, document.createElement("button")]));
  buttons.forEach((button, choice) => {
    button.textContent = words.name(choice);
    onSingleTap(button, () => mark(buttons, choice, fault));
  });
  drill.querySelector(".choices").replaceChildren(...buttons.values());
}

function mark(buttons, choice, fault) {
  const isRight = choice === fault;
  asked += 1;
  right += isRight;
  buttons.forEach((button) => { button.disabled = true; });
  buttons.get(choice).className = "wrong";
  buttons.get(fault).className = "right";
  drill.querySelector(".about").textContent = `${isRight ? words.right : words.wrong} ${words.about(fault)}`;
  drill.querySelector(".tally").textContent = words.tally(right, asked);
}

onSingleTap(drill.querySelector(".next"), ask);
ask();
