// A turnout's trend: every throw as a mark that opens it, with the limits, the visits and the forecast.
import { DAY_S, GRAVITY, isGiven, median, secondsOf, timeOf } from "report/data.js";
import { add, box, button, note, options } from "report/dom.js";
import { axis, followDrags, highest, INK, lowest, painting, plot } from "report/plot.js";
import { go } from "report/routes.js";
import { page, recall, remember } from "report/state.js";
import { dotted, signedPercent, word } from "report/words.js";

export const MEASURES = {
  rise_level: "running level",
  rise_power: "running power",
  rise_time: "throw time",
  rise_unlock: "unlock peak",
  rise_lock: "lock peak",
};
const SHADE = { forecast: "#0072b22e", window: "#009e7320", strip: "#00000012" };
// The scale follows the running median of this many throws, so that a lasting step sets it and a stall doesn't.
const SMOOTHED_OVER = 9;
// A strip at the chart's edge, for throws that have no place on the scale, is this share of the scale's height.
const STRIP = 0.16;
// Throws go by date only if their times tell them apart: this many different times, or one for every four throws.
const ENOUGH_TIMES = 20;
// A press opens a throw that is within this distance.
const REACH_PX = 30;

function isDated(points) {
  const times = new Set(points.map((point) => point.time));
  return !times.has(null) && times.size > 1 && times.size >= Math.min(points.length / 4, ENOUGH_TIMES);
}

// Beneath a tick stands the rest of its date, where that is new.
function dateTicks(_plot, ticks, _axis, _space, step) {
  const [from, to] = step >= 28 * DAY_S ? [0, 7] : step >= DAY_S ? [5, 10] : [11, 16];
  return ticks.map(timeOf).map((time, i, times) => {
    const rest = time.slice(0, Math.max(from - 1, 0));
    return times[i - 1]?.startsWith(rest) ? time.slice(from, to) : `${time.slice(from, to)}\n${rest}`;
  });
}

// The lowest and highest rise on the scale. It holds the limits, the forecast and the ordinary run of the throws.
function scaleOf(points, measure, forecast) {
  const measured = points.filter((point) => isGiven(point[measure]));
  const unexplained = measured.filter((point) => point.status !== "explained").map((point) => point[measure]);
  const smoothed = unexplained.slice(SMOOTHED_OVER - 1).map((_, i) => median(unexplained.slice(i, i + SMOOTHED_OVER)));
  const normal = measured.filter((point) => point.status === "normal").map((point) => point[measure]);
  const held = [-0.05, 1.1 * page.overview.limits[1], ...normal, ...smoothed, ...forecast.value];
  const margin = 0.1 * (highest(held) - lowest(held));
  return [lowest(held) - margin, highest(held) + margin];
}

// Each throw's height, and the strips that hold those which are off the scale or have no rise to show.
function placesOf(points, measure, scale) {
  const [bottom, top] = scale;
  const height = STRIP * (top - bottom);
  function stripOf(point) {
    const rise = point[measure];
    if (!isGiven(rise)) return "unmeasured";
    return rise > top ? "above_scale" : rise < bottom ? "below_scale" : null;
  }
  const used = new Set(points.map(stripOf));
  const floors = new Map(
    ["below_scale", "unmeasured"].filter((name) => used.has(name)).map((name, i) => [name, bottom - (i + 1) * height]),
  );
  if (used.has("above_scale")) floors.set("above_scale", top);
  const ys = points.map((point) => (stripOf(point) ? floors.get(stripOf(point)) + 0.25 * height : point[measure]));
  return { ys, strips: [...floors].map(([name, floor]) => ({ name, span: [floor, floor + height] })) };
}

// `trend` is {points, visits, ahead, dated}. `range` is in seconds if it is dated, and else in throws.
function trendChart(parent, { points, visits, ahead, dated }, measure, range, zoomTo) {
  const xs = points.map((point) => (dated ? secondsOf(point.time) : point.number));
  const aheadXs = (dated ? ahead?.time?.map(secondsOf) : ahead?.throws?.map((throws) => xs.at(-1) + throws)) ?? [];
  const forecast = aheadXs.length ? ahead : { value: [], low: [], high: [] };
  const scale = scaleOf(points, measure, forecast);
  const { ys, strips } = placesOf(points, measure, scale);
  const heights = [...scale, ...strips.flatMap((strip) => strip.span)];
  const last = Math.max(xs.at(-1), ...aheadXs);
  const margin = 0.02 * (last - xs[0]) || 1;

  const overlay = painting((pen) => {
    for (const { name, span } of strips) {
      pen.rectangle(pen.x, span, SHADE.strip);
      pen.caption(word(name), (span[0] + span[1]) / 2, INK.normal);
    }
    ["warning", "fault"].forEach((status, i) => {
      const limit = page.overview.limits[i];
      pen.line(pen.x, [limit, limit], INK[status], [6, 4]);
    });
    for (const visit of dated ? visits : []) {
      const at = secondsOf(visit.time);
      if (visit.until) pen.rectangle([at, secondsOf(visit.until)], pen.y, SHADE.window);
      pen.line([at, at], pen.y, INK.visit);
    }
    pen.band(
      aheadXs,
      ...[forecast.low, forecast.high].map((edge) => edge.map((rise) => Math.min(Math.max(rise, scale[0]), scale[1]))),
      SHADE.forecast,
    );
    pen.line(aheadXs, forecast.value, INK.explained);
    for (const status of Object.keys(GRAVITY)) { // the gravest are drawn last, on top
      points.forEach((point, i) => point.status === status && pen.mark(xs[i], ys[i], status));
    }
  });
  const label = measure ? word("rise_of", word(MEASURES[measure])) : word("rise");
  const riseTicks = (_, ticks) =>
    ticks.map((tick) => (scale[0] <= tick && tick <= scale[1] ? signedPercent(tick) : ""));
  const wholeNumbers = (_, ticks) => ticks.map((tick) => (Number.isInteger(tick) ? tick : ""));
  const made = plot(parent, 300, label, {
    tzDate: (seconds) => globalThis.uPlot.tzDate(new Date(1000 * seconds), "Etc/UTC"),
    scales: {
      x: { time: dated, range: () => range ?? [xs[0] - margin, last + margin] },
      y: { range: () => [lowest(heights), highest(heights)] },
    },
    axes: [
      dated
        ? axis(null, { size: 48, space: 55, values: dateTicks })
        : axis(word("throw_number"), { size: 30, values: wholeNumbers }),
      axis(label, { size: 58, values: riseTicks }),
    ],
    series: [{}, { paths: () => null, points: { show: false } }],
    legend: { show: false },
    cursor: { x: false, y: false, points: { show: false } },
    hooks: { draw: [overlay] },
  }, [xs, ys]);
  followPointer(made, points, measure, add(parent, "p", "", { class: "read-out" }), zoomTo);
}

// Name the throw under the pointer, and open it at a click or a tap.
function followPointer(made, points, measure, readOut, zoomTo) {
  function nearest(event) {
    const { left, top } = made.over.getBoundingClientRect();
    const [xs, ys] = made.data;
    const distances = xs.map((x, i) =>
      Math.hypot(left + made.valToPos(x, "x") - event.clientX, top + made.valToPos(ys[i], "y") - event.clientY)
    );
    const least = lowest(distances);
    return least <= REACH_PX ? points[distances.indexOf(least)] : null;
  }
  made.over.addEventListener("pointermove", (event) => {
    const point = nearest(event);
    made.over.style.cursor = point ? "pointer" : "";
    readOut.textContent = point
      ? dotted(point.time, word(point.status), isGiven(point[measure]) && signedPercent(point[measure]))
      : "";
  });
  followDrags(made, zoomTo, (event) => nearest(event) && go("throw", nearest(event).id));
}

// The trend `whole` of the turnout `row`, with its choice of measure and of dates.
export async function trendSection(parent, row, whole) {
  const section = add(parent, "section", "", { id: "trend" });
  const controls = box(section, "controls");
  const place = box(section);
  const dated = isDated(whole.points);
  const last = dated && secondsOf(whole.points.at(-1).time);
  const measured = Object.keys(MEASURES).filter((name) => whole.points.some((point) => isGiven(point[name])));
  const worn = measured.find((name) => MEASURES[name] === row.measure);
  const select = add(controls, "select", "", { name: "measure", "aria-label": word("measure") });
  options(select, measured.map((name) => [name, word(MEASURES[name])]), recall("measure", worn ?? measured[0]));
  select.hidden = !measured.length;

  async function show() {
    const chosen = recall("range", null); // two ends, or a number of days, which then follows new throws
    const range = Number.isInteger(chosen) ? [last - chosen * DAY_S, last + (chosen * DAY_S) / 30] : chosen;
    const closer = range && dated && whole.thinned && await page.source.turnout(row.turnout, range.map(timeOf));
    const trend = closer?.points?.length ? closer : whole;
    const ahead = select.value === worn ? whole.ahead : null;
    place.replaceChildren();
    trendChart(place, { ...trend, ahead, dated }, select.value, range, (range) => choose("range", range));
    const legend = note(
      place,
      [word(measured.length ? "trend_note" : "no_baseline"), ahead && word("forecast_note")].filter(Boolean).join(" "),
    );
    add(legend, "span", word(trend.thinned && dated ? "thinned" : "trend_hint"), { class: "on-screen" });
  }

  function choose(key, value) {
    remember(key, value);
    return show();
  }

  select.onchange = () => choose("measure", select.value);
  for (const days of [7, 30, 365].filter((days) => dated && days * DAY_S < last - secondsOf(whole.points[0].time))) {
    button(controls, word("last_days", days), () => choose("range", days));
  }
  button(controls, word("all_dates"), () => choose("range", null));
  await show();
}
