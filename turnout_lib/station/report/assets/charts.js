"use strict";
// Text only ever enters the page through textContent, so a name or a log line can't become markup.
function add(parent, tag, text = "", attributes = {}) {
  const inSvg = tag === "svg" || parent instanceof SVGElement;
  const node = inSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  node.textContent = text;
  Object.entries(attributes).forEach(([key, value]) => node.setAttribute(key, value));
  return parent.appendChild(node);
}

function ticks(low, high) {
  const unit = 10 ** Math.floor(Math.log10((high - low) / 3));
  const step = unit * [1, 2, 5, 10].find((n) => (high - low) / (n * unit) < 7), found = [];
  for (let n = Math.ceil(low / step); n * step <= high; n++) found.push(+(n * step).toPrecision(6));
  return found;
}

// Axes from 0 to `right` and from `low` to `high`, and the ways to draw on them.
function chart(parent, right, low, high, xLabel, yLabel) {
  const width = Math.min(560, parent.clientWidth || 560), height = 240;
  const svg = add(parent, "svg", "", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${yLabel}, ${xLabel}` });
  const x = (v) => 54 + (v / right) * (width - 64), y = (v) => height - 36 - ((v - low) / (high - low)) * (height - 46);
  const points = (xs, ys) => ys.flatMap((v, i) => (v === null ? [] : [`${x(xs[i])},${y(v)}`]));
  add(svg, "path", "", { d: `M54,10V${y(low)}H${width - 10}`, fill: "none", stroke: "#333" });
  ticks(0, right).forEach((v) => add(svg, "text", v, { x: x(v), y: height - 21, "text-anchor": "middle" }));
  ticks(low, high).forEach((v) => add(svg, "text", v, { x: 49, y: y(v) + 4, "text-anchor": "end" }));
  add(svg, "text", xLabel, { x: width / 2, y: height - 4, "text-anchor": "middle" });
  add(svg, "text", yLabel, { transform: `translate(12,${height / 2 - 12}) rotate(-90)`, "text-anchor": "middle" });
  return {
    line: (xs, ys, stroke, dash = "") => add(svg, "polyline", "", { points: points(xs, ys).join(" "), fill: "none", stroke, "stroke-width": 1.4, "stroke-dasharray": dash }),
    band: (xs, lows, highs, fill) => add(svg, "polygon", "", { points: [...points(xs, lows), ...points(xs, highs).reverse()].join(" "), fill, stroke: fill, "stroke-width": 2 }),
    dots: (xs, ys) => ys.forEach((v, i) => v === null || add(svg, "circle", "", { cx: x(xs[i]), cy: y(Math.min(Math.max(v, low), high)), r: 1.8, fill: "#444" })),
    key: (text, place, colour) => add(svg, "text", text, { x: width - 110 + 34 * place, y: 20, style: `fill:${colour};font-weight:bold` }),
  };
}
