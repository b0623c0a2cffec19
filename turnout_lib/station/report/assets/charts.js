// A throw over its reference, and a turnout's trend by date. uPlot gives the axes, the zoom and the read-out.
const LINES = [{ stroke: "#0072b2" }, { stroke: "#d55e00", dash: [6, 3] }, { stroke: "#009e73", dash: [2, 3] }];
const INK = { normal: "#6b7280", explained: "#0072b2", warning: "#c77c00", fault: "#b3261e", visit: "#007a59" };
const SHADE = { band: "#00000026", stretch: "#e69f0030", forecast: "#0072b22e", window: "#009e7320" };
const DAY_S = 86400;
const INRUSH_S = 0.7;
const TREND_SCALE = [-40, 100]; // per cent; a stall would otherwise flatten all the wear
const plots = new Set();

// A plot that is as wide as its place, for as long as that is in the page.
function plot(parent, height, options, data) {
  for (const old of [...plots].filter((old) => !old.root.isConnected)) {
    old.destroy();
    plots.delete(old);
  }
  const holder = box(parent, "chart");
  const made = new uPlot({ width: holder.clientWidth || 320, height, ...options }, data, holder);
  new ResizeObserver(() => holder.clientWidth && holder.clientWidth !== made.width && made.setSize({ width: holder.clientWidth, height })).observe(holder);
  plots.add(made);
  return made;
}

function axis(label, more = {}) {
  const font = `12px ${getComputedStyle(document.body).fontFamily}`;
  return { label, font, labelFont: font, labelSize: 18, stroke: "#444", grid: { stroke: "#eee", width: 1 }, ...more };
}

// A hook of uPlot that draws with a pen, in the data's own units and inside the axes.
const painting = (paint) => (u) => {
  const { ctx, bbox } = u;
  const ratio = devicePixelRatio;
  const trace = (xs, ys) => xs.forEach((x, i) => isGiven(ys[i]) && ctx.lineTo(u.valToPos(x, "x", true), u.valToPos(ys[i], "y", true)));
  const pen = {
    x: [u.scales.x.min, u.scales.x.max],
    y: [u.scales.y.min, u.scales.y.max],
    line(xs, ys, colour, dash = []) {
      ctx.beginPath();
      trace(xs, ys);
      Object.assign(ctx, { strokeStyle: colour, lineWidth: 1.4 * ratio }).setLineDash(dash.map((length) => length * ratio));
      ctx.stroke();
    },
    band(xs, lows, highs, colour) {
      ctx.beginPath();
      trace(xs, lows);
      trace([...xs].reverse(), [...highs].reverse());
      Object.assign(ctx, { fillStyle: colour, strokeStyle: colour, lineWidth: ratio }).setLineDash([]);
      ctx.fill();
      ctx.stroke();
    },
    span(left, right, colour) { pen.band([left, right], [pen.y[0], pen.y[0]], [pen.y[1], pen.y[1]], colour); },
    mark(x, y, status) { // each status has a shape as well as a colour
      const [left, top] = [u.valToPos(x, "x", true), u.valToPos(y, "y", true)];
      const size = (status === "normal" ? 1.8 : 4) * ratio;
      ctx.beginPath();
      if (status === "fault") ctx.rect(left - size, top - size, 2 * size, 2 * size);
      else if (status === "warning") [[0, -1], [1, 1], [-1, 1]].forEach(([dx, dy]) => ctx.lineTo(left + dx * size, top + dy * size));
      else ctx.arc(left, top, size, 0, 2 * Math.PI);
      ctx.fillStyle = INK[status];
      ctx.fill();
    },
  };
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  ctx.clip();
  paint(pen);
  ctx.restore();
};

// Samples arrive as 16-bit steps of a power of ten, in base 64. The lowest value is a gap.
function samplesOf({ steps, power }) {
  const bytes = Uint8Array.from(atob(steps), (character) => character.charCodeAt(0));
  return Array.from(new Int16Array(bytes.buffer), (step) => (step === -32768 ? null : Number(`${step}e${power}`)));
}
const unitsOf = (curve) => [...new Set(curve.channels.map((channel) => channel.unit))];

// The channels of one unit, over the healthy band, with the abnormal stretch shaded. A sketch has no zoom or legend.
function curveChart(parent, { row, curve, band }, unit, sketch = false) {
  const channels = curve.channels.filter((channel) => channel.unit === unit);
  const lines = channels.map(samplesOf);
  const [bandTimes, ...healthy] = own(band, unit) ?? [[], [], []];
  const times = lines[0].map((_, i) => i * curve.dt);
  const end = Math.max(times.at(-1), bandTimes.at(-1) ?? 0, row.to_s ?? 0, curve.dt);
  let zoom = null;
  function heights() {
    const pastInrush = sketch && row.stage !== "start" && end > 2 * INRUSH_S; // a small chart is scaled to the running level
    const [left, right] = zoom ?? [pastInrush ? INRUSH_S : 0, end];
    const within = (at) => (line) => line.filter((value, i) => value !== null && left <= at[i] && at[i] <= right);
    const values = [...lines.flatMap(within(times)), ...healthy.flatMap(within(bandTimes))];
    if (!zoom || !values.length) values.push(0);
    const bottom = values.reduce((a, b) => Math.min(a, b));
    const top = values.reduce((a, b) => Math.max(a, b));
    const margin = (pastInrush ? 0.25 : 0.05) * (top - bottom) || 0.1;
    return [zoom ? bottom - margin : bottom, top + margin];
  }
  const underlay = painting((pen) => {
    if (isGiven(row.from_s)) pen.span(row.from_s, row.to_s, SHADE.stretch);
    pen.band(bandTimes, ...healthy, SHADE.band);
  });
  const made = plot(parent, sketch ? 140 : 270, {
    scales: { x: { time: false, range: () => zoom ?? [0, end] }, y: { range: heights } },
    axes: sketch
      ? [axis(null, { size: 24, gap: 0, values: (_, ticks) => ticks.map((tick) => `${tick} s`) }), axis(null, { size: 58, gap: 0, values: (_, ticks) => ticks.map((tick) => `${tick} ${unit}`) })]
      : [axis(word("seconds"), { size: 30 }), axis(word(`axis_${unit}`))],
    series: [
      { label: "s", value: (_, seconds) => seconds?.toFixed(2) ?? "" },
      ...channels.map(({ name }, i) => ({ label: channelName(name), width: 1.4, points: { show: false }, ...LINES[i % LINES.length] })),
    ],
    legend: { show: !sketch },
    cursor: { show: !sketch, y: false, drag: { setScale: false } },
    hooks: { drawAxes: [underlay], setSelect: [(u) => selected(u, made.zoomTo)] },
  }, [times, ...lines]);
  made.zoomTo = (range) => {
    zoom = range;
    made.root.dataset.seconds = (zoom ?? [0, end]).map((seconds) => seconds.toFixed(2));
    made.setScale("x", { min: zoom?.[0] ?? 0, max: zoom?.[1] ?? end });
  };
  made.over.ondblclick = () => made.zoomTo(null);
  Object.assign(made.root, { role: "img", ariaLabel: `${word(`axis_${unit}`)}, ${word("seconds")}` });
  return made;
}

const channelName = (name) => (own(setup.words, `channel_${name}`) ? word(`channel_${name}`) : name);

// Pass on the range that the reader has dragged over, and take the selection away.
function selected(u, zoomTo) {
  const { left, width } = u.select;
  u.setSelect({ width: 0, height: 0 }, false);
  if (width > 5) zoomTo([u.posToVal(left, "x"), u.posToVal(left + width, "x")]);
}

// Station time has no zone. It is drawn as if it were UTC, so that the browser's own zone changes nothing.
const secondsOf = (time) => Date.parse(`${time.replace(" ", "T")}Z`) / 1000;
const timeOf = (seconds) => new Date(1000 * seconds).toISOString().slice(0, 19).replace("T", " ");

function dateTicks(_, ticks, axisIndex, space, step) {
  const [from, to] = step >= 28 * DAY_S ? [0, 7] : step >= DAY_S ? [5, 10] : [5, 16];
  return ticks.map((tick) => timeOf(tick).slice(from, to));
}

// Every throw as a mark that opens it, with the limits, the visits and the forecast. Throws without times go by number.
function trendChart(parent, trend, measure, range, zoomTo) {
  const dated = trend.points.every((point) => point.time);
  const [warning, fault] = page.overview.limits.map((limit) => 100 * limit);
  const ahead = dated && trend.ahead?.measure === measure ? trend.ahead : { time: [], value: [], low: [], high: [] };
  const aheadXs = ahead.time.map(secondsOf);
  const [aheadValue, aheadLow, aheadHigh] = [ahead.value, ahead.low, ahead.high].map((line) => line.map((share) => 100 * share));
  const onScale = trend.points.map((point) => 100 * point[measure]).filter((rise) => TREND_SCALE[0] <= rise && rise <= TREND_SCALE[1]);
  const top = onScale.reduce((a, b) => Math.max(a, b), Math.max(1.2 * fault, ...aheadHigh));
  const bottom = onScale.reduce((a, b) => Math.min(a, b), -10);
  const xs = trend.points.map((point, i) => (dated ? secondsOf(point.time) : i + 1));
  // A throw that is off the scale, or has no rise to show, is drawn at the edge and never left out.
  const ys = trend.points.map((point) => Math.min(Math.max(100 * (point[measure] ?? (point.status === "normal" ? 0 : top)), bottom), top));
  const last = aheadXs.at(-1) ?? xs.at(-1);
  const margin = 0.02 * (last - xs[0]) || (dated ? DAY_S / 4 : 1);
  const overlay = painting((pen) => {
    pen.line(pen.x, [warning, warning], INK.warning, [6, 4]);
    pen.line(pen.x, [fault, fault], INK.fault, [6, 4]);
    for (const visit of dated ? trend.visits : []) {
      const at = secondsOf(visit.time);
      if (visit.until) pen.span(at, secondsOf(visit.until), SHADE.window);
      pen.line([at, at], pen.y, INK.visit);
    }
    pen.band(aheadXs, aheadLow, aheadHigh, SHADE.forecast);
    pen.line(aheadXs, aheadValue, LINES[0].stroke);
    for (const status of Object.keys(GRAVITY)) {
      trend.points.forEach((point, i) => point.status === status && pen.mark(xs[i], ys[i], status));
    }
  });
  const made = plot(parent, 280, {
    tzDate: (seconds) => uPlot.tzDate(new Date(1000 * seconds), "Etc/UTC"),
    scales: { x: { time: dated, range: () => range ?? [xs[0] - margin, last + margin] }, y: { range: () => [bottom - 3, top + 3] } },
    axes: [dated ? axis(null, { size: 30, space: 85, values: dateTicks }) : axis(word("throw_number"), { size: 30 }), axis(word("rise"))],
    series: [{}, { paths: () => null, points: { show: false } }],
    legend: { show: false },
    cursor: { x: false, y: false, points: { show: false }, drag: { setScale: false } },
    hooks: { draw: [overlay], setSelect: [(u) => dated && selected(u, zoomTo)] },
  }, [xs, ys]);
  made.positions = () => xs.map((x, i) => [made.valToPos(x, "x"), made.valToPos(ys[i], "y")]);
  followPointer(made, trend.points, measure, add(parent, "p", "", { class: "read-out" }));
  Object.assign(made.root, { role: "img", ariaLabel: word("rise") });
}

// Name the throw under the pointer, and open it at a click or a tap.
function followPointer(made, points, measure, readOut) {
  const REACH_PX = 30;
  let pressedAt = 0;
  function nearest(event) {
    const { left, top } = made.over.getBoundingClientRect();
    const distances = made.positions().map(([x, y]) => Math.hypot(left + x - event.clientX, top + y - event.clientY));
    const best = distances.reduce((best, distance, i) => (distance < distances[best] ? i : best), 0);
    return distances[best] <= REACH_PX ? points[best] : null;
  }
  made.over.onpointerdown = (event) => { pressedAt = event.clientX; };
  made.over.onpointermove = (event) => {
    const point = nearest(event);
    made.over.style.cursor = point ? "pointer" : "";
    readOut.textContent = point ? [point.time, word(point.status), isGiven(point[measure]) && percent(point[measure])].filter(Boolean).join(" · ") : "";
  };
  made.over.onclick = (event) => {
    const point = Math.abs(event.clientX - pressedAt) <= 5 && nearest(event);
    if (point) go("throw", point.id);
  };
}
