// A throw over its reference. A *record* is {row, curve, band}, or {row, text} for a log.
import { integersOf, isGiven, median, own } from "report/data.js";
import { add, box, button, note } from "report/dom.js";
import { axis, followDrags, highest, lowest, painting, plot } from "report/plot.js";
import { recall, remember } from "report/state.js";
import { hasWord, word } from "report/words.js";

const LINES = [{ stroke: "#0072b2" }, { stroke: "#d55e00", dash: [6, 3] }, { stroke: "#009e73", dash: [2, 3] }];
const UNITS = { current: "A", power: "W", voltage: "V" };
const SHADE = { band: "#00000026", stretch: "#e69f0030" };
// The motor's starting current has died down by then.
const INRUSH_S = 0.7;
// What is shown on each side of the abnormal stretch, when zoomed to it.
const MARGIN_S = 0.3;
const GAP = -32768;

// Samples arrive as 16-bit steps of a power of ten.
function samplesOf({ steps, power }) {
  return Array.from(integersOf(steps, 2), (step) => (step === GAP ? null : Number(`${step}e${power}`)));
}

const channelName = (name) => (hasWord(`channel_${name}`) ? word(`channel_${name}`) : name);

// A curve's units, the one that its reason speaks of first.
export function unitsOf({ row, curve }) {
  const units = [...new Set(curve.channels.map((channel) => channel.unit))];
  const leads = (unit) => Number(unit === UNITS[row.channel]);
  return units.sort((a, b) => leads(b) - leads(a));
}

function axesOf(unit, isSketch) {
  if (!isSketch) return [axis(word("seconds"), { size: 30 }), axis(word(`axis_${unit}`))];
  const ticksIn = (unit) => (_, ticks) => ticks.map((tick) => `${tick} ${unit}`);
  return [
    axis(null, { size: 24, gap: 0, values: ticksIn("s") }),
    axis(null, { size: 58, gap: 0, values: ticksIn(unit) }),
  ];
}

// The seconds that set a sketch's scale. In a record of several machines each has an inrush, so only the abnormal stretch does.
function pastInrush({ machine, from_s: from, to_s: to }, end) {
  if (!machine || !isGiven(from)) return [INRUSH_S, end];
  return to - from > 2 * INRUSH_S ? [from + INRUSH_S, to] : [from, to];
}

// The channels of one unit, over the healthy band, with the abnormal stretch shaded. Returns a function that zooms.
// A sketch, which has no `onZoom`, is small and has no legend.
export function curveChart(parent, { row, curve, band }, unit, onZoom = undefined) {
  const isSketch = !onZoom;
  const channels = curve.channels.filter((channel) => channel.unit === unit);
  const lines = channels.map(samplesOf);
  const [bandTimes, ...healthy] = own(band, unit) ?? [[], [], []];
  const times = lines[0].map((_, i) => i * curve.dt);
  const end = Math.max(times.at(-1), bandTimes.at(-1) ?? 0, row.to_s ?? 0, curve.dt);
  const skipsInrush = isSketch && row.stage !== "start" && end > 2 * INRUSH_S; // it would flatten a small chart
  let zoom = null;

  function heights() {
    const [left, right] = zoom ?? (skipsInrush ? pastInrush(row, end) : [0, end]);
    const within = (at) => (line) => line.filter((value, i) => value !== null && left <= at[i] && at[i] <= right);
    const values = [...lines.flatMap(within(times)), ...healthy.flatMap(within(bandTimes))];
    if (skipsInrush) values.push(...lines.map((line) => median(line.filter((value) => value > 0)) || 0));
    if (!zoom || !values.length) values.push(0);
    const [bottom, top] = [lowest(values), highest(values)];
    const margin = (skipsInrush ? 0.25 : 0.05) * (top - bottom) || 0.1;
    return [zoom ? bottom - margin : bottom, top + margin];
  }

  const underlay = painting((pen) => {
    if (isGiven(row.from_s)) pen.rectangle([row.from_s, row.to_s], pen.y, SHADE.stretch);
    pen.band(bandTimes, ...healthy, SHADE.band);
  });
  const style = (i) => ({ width: 1.4, points: { show: false }, ...LINES[i % LINES.length] });
  const made = plot(parent, isSketch ? 140 : 270, word(`axis_${unit}`), {
    scales: { x: { time: false, range: () => zoom ?? [0, end] }, y: { range: heights } },
    axes: axesOf(unit, isSketch),
    series: [
      { label: "s", value: (_, seconds) => seconds?.toFixed(2) ?? "" },
      ...channels.map(({ name }, i) => ({ label: channelName(name), ...style(i) })),
    ],
    legend: { show: !isSketch },
    cursor: { show: !isSketch, y: false },
    hooks: { drawAxes: [underlay] },
  }, [times, ...lines]);
  if (onZoom) followDrags(made, onZoom);
  return (range) => {
    zoom = range;
    made.setScale("x", { min: zoom?.[0] ?? 0, max: zoom?.[1] ?? end });
  };
}

export function sketch(parent, record) {
  if (record?.curve?.channels.length) curveChart(parent, record, unitsOf(record)[0]);
}

// Charts that zoom together: `add(place, record, unit)` draws one more.
export function zoomingTogether(key) {
  const charts = [];
  function zoomTo(range) {
    remember(key, range);
    charts.forEach((zoom) => zoom(range));
  }
  function add(place, record, unit) {
    charts.push(curveChart(place, record, unit, zoomTo));
    if (recall(key)) charts.at(-1)(recall(key));
  }
  return { add, zoomTo };
}

// Every channel of a throw, or the text of a log.
export function curveSection(parent, record, charts = zoomingTogether("seconds")) {
  if (record?.text) return add(parent, "pre", record.text);
  if (!record?.curve) return record?.row && note(parent, word("not_drawn"));
  const section = add(parent, "section", "", { id: "curve" });
  const controls = box(section, "controls");
  const grid = box(section, "charts");
  unitsOf(record).forEach((unit) => charts.add(box(grid), record, unit));
  const { from_s: from, to_s: to } = record.row;
  if (isGiven(from)) {
    button(controls, word("zoom_stretch"), () => charts.zoomTo([Math.max(0, from - MARGIN_S), to + MARGIN_S]));
  }
  button(controls, word("zoom_out"), () => charts.zoomTo(null));
  add(note(section, word(record.band ? "curve_note" : "curve_note_alone")), "span", word("drag_note"), {
    class: "on-screen",
  });
}
