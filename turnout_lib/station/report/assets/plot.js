// What both kinds of chart need. uPlot gives the axes, the lines and the legend.
import { isGiven } from "report/data.js";
import { box } from "report/dom.js";

export const INK = { normal: "#6b7280", explained: "#0072b2", warning: "#c77c00", fault: "#b3261e", visit: "#007a59" };
// A chart is drawn before it has a place in the page, at this width, and takes its real width on arrival.
const FIRST_WIDTH_PX = 340;
// A press that moves less than this is a click or a tap, and no drag.
const LEAST_DRAG_PX = 8;
const plots = new Set();

// A plot that is as wide as its place. It is kept on its element as `plot`.
export function plot(parent, height, label, { cursor, ...options }, data) {
  const holder = box(parent, "chart");
  const ownDragging = { bind: { mousedown: () => null, dblclick: () => null }, drag: { click() {} } };
  const size = { width: holder.clientWidth || FIRST_WIDTH_PX, height };
  const made = new globalThis.uPlot({ ...size, ...options, cursor: { ...cursor, ...ownDragging } }, data, holder);
  new ResizeObserver(() => {
    if (holder.clientWidth && holder.clientWidth !== made.width) made.setSize({ width: holder.clientWidth, height });
  }).observe(holder);
  Object.assign(holder, { plot: made, role: "img", ariaLabel: label });
  plots.add(made);
  return made;
}

export function dropUnusedPlots() {
  for (const old of [...plots].filter((made) => !made.root.isConnected)) {
    old.destroy();
    plots.delete(old);
  }
}

const fontOf = (size) => `${size}px ${getComputedStyle(document.body).fontFamily}`;

export function axis(label, more = {}) {
  const font = fontOf(12);
  return { label, font, labelFont: font, labelSize: 18, stroke: "#444", grid: { stroke: "#eee", width: 1 }, ...more };
}

// Call `zoomTo` with the range that the reader drags over, or with null at a double click; and `pick` at a click or a tap.
// uPlot's own dragging hears only a mouse.
export function followDrags(made, zoomTo, pick = undefined) {
  const { over } = made;
  const shade = box(over, "dragged");
  const placeOf = (event) => Math.min(Math.max(event.clientX - over.getBoundingClientRect().left, 0), over.clientWidth);
  let from = null;
  let span = null;
  over.classList.add("zooms");
  over.onpointerdown = (event) => {
    [from, span] = [placeOf(event), null];
    over.setPointerCapture(event.pointerId);
  };
  over.addEventListener("pointermove", (event) => {
    if (from === null) return;
    const ends = [from, placeOf(event)].sort((a, b) => a - b);
    span = ends[1] - ends[0] >= LEAST_DRAG_PX ? ends : null;
    Object.assign(shade.style, { left: `${ends[0]}px`, width: `${span ? ends[1] - ends[0] : 0}px` });
  });
  over.onpointerup = over.onpointercancel = (event) => {
    from = null;
    shade.style.width = 0;
    if (span && event.type === "pointerup") zoomTo(span.map((place) => made.posToVal(place, "x")));
  };
  over.onclick = (event) => span || pick?.(event);
  over.ondblclick = () => zoomTo(null);
}

// Draws on a plot in the data's own units.
class Pen {
  constructor(made) {
    this.made = made;
    this.context = made.ctx;
    this.x = [made.scales.x.min, made.scales.x.max];
    this.y = [made.scales.y.min, made.scales.y.max];
  }

  pixel(x, y) {
    return [this.made.valToPos(x, "x", true), this.made.valToPos(y, "y", true)];
  }

  trace(xs, ys) {
    xs.forEach((x, i) => isGiven(ys[i]) && this.context.lineTo(...this.pixel(x, ys[i])));
  }

  line(xs, ys, colour, dash = []) {
    this.context.beginPath();
    this.trace(xs, ys);
    Object.assign(this.context, { strokeStyle: colour, lineWidth: 1.4 * devicePixelRatio });
    this.context.setLineDash(dash.map((length) => length * devicePixelRatio));
    this.context.stroke();
  }

  // It is outlined too, so that a band with no width still shows.
  band(xs, lows, highs, colour) {
    this.context.beginPath();
    this.trace(xs, lows);
    this.trace([...xs].reverse(), [...highs].reverse());
    Object.assign(this.context, { fillStyle: colour, strokeStyle: colour, lineWidth: devicePixelRatio });
    this.context.setLineDash([]);
    this.context.fill();
    this.context.stroke();
  }

  rectangle(xs, [bottom, top], colour) {
    this.band(xs, [bottom, bottom], [top, top], colour);
  }

  // Text that stands on the height `y`, at the left edge.
  caption(text, y, colour) {
    const [left, top] = this.pixel(this.x[0], y);
    const font = fontOf(11 * devicePixelRatio);
    Object.assign(this.context, { font, fillStyle: colour, textAlign: "left", textBaseline: "bottom" });
    this.context.fillText(text, left + 4 * devicePixelRatio, top - devicePixelRatio);
  }

  // Each status has a shape as well as a colour.
  mark(x, y, status) {
    const { context } = this;
    const [left, top] = this.pixel(x, y);
    const size = (status === "normal" ? 1.8 : 4) * devicePixelRatio;
    context.beginPath();
    if (status === "fault") context.rect(left - size, top - size, 2 * size, 2 * size);
    else if (status !== "warning") context.arc(left, top, size, 0, 2 * Math.PI);
    else [[0, -1], [1, 1], [-1, 1]].forEach(([dx, dy]) => context.lineTo(left + dx * size, top + dy * size));
    context.fillStyle = INK[status];
    context.fill();
  }
}

// A hook of uPlot that calls `paint` with a pen, which draws only inside the axes.
export const painting = (paint) => (made) => {
  const { ctx: context, bbox } = made;
  context.save();
  context.beginPath();
  context.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  context.clip();
  paint(new Pen(made));
  context.restore();
};

export const lowest = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);
export const highest = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);
