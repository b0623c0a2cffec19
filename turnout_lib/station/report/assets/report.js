const content = JSON.parse(document.getElementById("content").textContent), isLogs = "texts" in content;
const byId = (id) => document.getElementById(id), own = (map, key) => (map && Object.hasOwn(map, key) ? map[key] : undefined);
const GRAVITY = { normal: 0, warning: 1, fault: 2 }, COLOURS = ["#0072b2", "#d55e00", "#009e73"], DASHES = ["", "6 3", "2 3"];
const state = { chinese: content.language === "zh", turnout: null, operation: null, only: false, printing: false };

const word = (key, ...values) => (own(content.words, key)?.[+state.chinese] ?? key).replace(/\{(\d)\}/g, (_, i) => values[i].toLocaleString("en"));
const percent = (v) => `${Math.round(100 * v) || 0}%`;
function frame(columns) {
  const get = (name, row) => columns[name]?.values[columns[name].codes[row]] ?? null;
  return { columns, get, rows: [...Object.values(columns)[0].codes.keys()], told: (name, row) => (state.chinese && get(`${name}_zh`, row)) || get(name, row) };
}
const operations = frame(content.operations), turnouts = frame(content.turnouts);

function faultName(name) {
  const standard = ["normal", "unknown", "slow wear", "not checked"].includes(name);
  return (state.chinese && own(content.names, name)) || (standard ? word(name) : name);
}
function cell(data, name, row) {
  const get = (column) => data.get(column, row), value = data.told(name, row);
  if (name === "forecast") {
    if (value === null) return get("throws_needed") ? word("needs", get("throws_needed")) : "";
    return `${percent(value)} (${percent(get("forecast_low"))} ${word("to")} ${percent(get("forecast_high"))})`;
  }
  if (name === "operations_left" && get("forecast") !== null) {
    const [low, high] = [get("operations_left_low"), get("operations_left_high")];
    if (low === null) return word("beyond");
    const range = high === null ? `${low} ${word("or_more")}` : `${low} ${word("to")} ${high}`;
    return value === null ? range : `${value} (${range})`;
  }
  if (value === null) return "";
  if (name === "diagnosis") return faultName(value) + (get("basis") === "suggestion" ? ` (${word("suggestion")})` : "");
  if (["status", "last_status", "reference"].includes(name) || (name === "direction" && ["N-R", "R-N"].includes(value))) return word(value);
  return ["wear", "confidence"].includes(name) ? percent(value) : String(value);
}

// A table that sorts, filters and pages. Only one page is ever in the document, whatever the number of rows.
function table(id, data, wanted, pageSize, status, keep, chosen, choose) {
  const names = wanted.filter((name) => data.columns[name]?.values.some((v) => v !== "")), view = { text: "", status, sort: null, sign: 1, page: 0 };
  let body, pager, shown, heads;
  function fill() {
    const size = state.printing ? 500 : pageSize, first = state.printing ? 0 : view.page * size, page = shown.slice(first, first + size);
    body.replaceChildren();
    for (const row of page) {
      const line = add(body, "tr", "", { tabindex: 0, class: chosen(row) ? "chosen" : "" });
      names.forEach((name) => add(line, "td", cell(data, name, row), { class: `${name} ${name.endsWith("status") ? data.get(name, row) : ""}` }));
      line.onclick = () => choose(row);
      line.onkeydown = (event) => event.key === "Enter" && choose(row);
    }
    pager.count.textContent = word("rows", first + (page.length > 0), first + page.length, shown.length);
    [pager.back.disabled, pager.on.disabled] = [!view.page, first + size >= shown.length];
  }
  function update(resetPage = true) {
    const text = view.text.trim().toLowerCase();
    const hits = text ? names.flatMap((name) => [name, `${name}_zh`]).filter((name) => data.columns[name]).map((name) => {
      const { values, codes } = data.columns[name];
      return [codes, values.map((v) => `${v} ${name === "diagnosis" ? faultName(v) : name === "status" ? word(v) : ""}`.toLowerCase().includes(text))];
    }) : [];
    shown = data.rows.filter((row) => keep(row) && GRAVITY[data.get("status", row)] >= view.status && (!text || hits.some(([codes, hit]) => hit[codes[row]])));
    const key = (name, row) => (name.endsWith("status") ? GRAVITY[data.get(name, row)] : data.get(name, row));
    const order = (name, sign) => (a, b) => {
      const [p, q] = [key(name, a), key(name, b)];
      return (p === null) - (q === null) || sign * ((p > q) - (p < q));
    };
    if (view.sort) shown.sort(order(view.sort, view.sign));
    else if (data === operations) shown.reverse().sort(order("status", -1));
    names.forEach((name, i) => heads[i].setAttribute("aria-sort", name !== view.sort ? "none" : view.sign > 0 ? "ascending" : "descending"));
    if (resetPage) view.page = 0;
    fill();
  }
  function draw() {
    const section = byId(id);
    section.replaceChildren();
    const controls = add(section, "div", "", { class: "controls" });
    const search = add(controls, "input", "", { type: "search", placeholder: word("search"), "aria-label": word("search"), value: view.text });
    const select = add(controls, "select", "", { "aria-label": word("show") });
    ["all", "flagged", "faults"].forEach((name) => add(select, "option", word(name).toLowerCase()));
    select.selectedIndex = view.status;
    search.oninput = () => { view.text = search.value; update(); };
    select.onchange = () => { view.status = select.selectedIndex; update(); };
    pager = { back: add(controls, "button", word("previous")), on: add(controls, "button", word("next")), count: add(section, "div", "", { class: "note" }) };
    pager.back.onclick = () => { view.page--; fill(); };
    pager.on.onclick = () => { view.page++; fill(); };
    const grid = add(add(section, "div", "", { class: "scroll" }), "table"), head = add(add(grid, "thead"), "tr");
    heads = names.map((name) => {
      const th = add(head, "th"), title = word(isLogs && name === "turnout" ? "train" : name) + (name === "forecast" ? ` +${content.horizon}` : "");
      add(th, "button", title).onclick = () => { view.sign = view.sort === name ? -view.sign : 1; view.sort = name; update(); };
      return th;
    });
    body = add(grid, "tbody");
    update(false);
  }
  return { draw, update, fill, view, first: (wanted) => shown.find(wanted) ?? shown[0] ?? null };
}

function drawTrend() {
  const box = byId("trend"), row = state.turnout, trend = row === null ? null : own(content.trends, turnouts.get("turnout", row));
  box.replaceChildren();
  if (!trend) return;
  add(box, "h3", turnouts.get("turnout", row));
  const scaled = (values) => values.map((v) => (v === null ? null : 100 * v)), [value, low, high] = (trend.band ?? [[], [], []]).map(scaled);
  const right = (trend.ahead ?? trend.x).at(-1) || 1, top = Math.max(120 * content.limits[1], ...high), bottom = Math.min(-10, ...low);
  const axes = chart(add(box, "div", "", { class: "charts" }), right, bottom, top, word("throw_number"), word("rise"));
  content.limits.forEach((limit, i) => axes.line([0, right], [100 * limit, 100 * limit], ["#e69f00", "#b3261e"][i], "6 4"));
  trend.renewed.forEach((at) => axes.line([at, at], [bottom, top], "#009e73"));
  if (trend.ahead) [axes.band(trend.ahead, low, high, "#0072b233"), axes.line(trend.ahead, value, COLOURS[0])];
  axes.dots(trend.x, scaled(trend.y));
  add(box, "p", word("trend_note", word(turnouts.get("measure", row) ?? "running level")), { class: "note" });
}

function drawOperation() {
  const box = byId("curve"), row = state.operation, get = (name) => operations.get(name, row);
  box.replaceChildren();
  if (row === null) return;
  add(box, "h3", ["file", "turnout", "time", "status"].map((name) => cell(operations, name, row)).filter(Boolean).join(" · "));
  for (const name of ["reason", "diagnosis", "likely_cause", "check_first", "reference", "operation_id"]) {
    if (get(name)) add(add(box, "p"), "b", `${word(name)}: `).after(cell(operations, name, row));
  }
  const record = (content.curves ?? content.texts)[row];
  if (!record) return add(box, "p", word("not_drawn"), { class: "note" });
  if (isLogs) return add(box, "pre", record);
  const charts = add(box, "div", "", { class: "charts" }), reference = content.bands[get("group")], times = (values, dt) => values.map((_, i) => i * dt);
  for (const unit of new Set(Object.keys(record.channels).map((name) => content.units[name]))) {
    const channels = Object.entries(record.channels).filter(([name]) => content.units[name] === unit), band = reference?.units[unit];
    const all = [...channels.flatMap(([, values]) => values), ...(band ?? []).flat()], low = Math.min(0, ...all), top = 1.05 * Math.max(...all, low + 0.1);
    const right = Math.max(channels[0][1].length * record.dt, band ? band[0].length * reference.dt : 0);
    const axes = chart(charts, right, low, top, word("seconds"), word(`axis_${unit}`));
    if (get("from_s") !== null) axes.band([get("from_s"), get("to_s")], [low, low], [top, top], "#e69f0026");
    if (band) axes.band(times(band[0], reference.dt), ...band, "#00000030");
    channels.forEach(([name, values], i) => {
      axes.line(times(values, record.dt), values, COLOURS[i % 3], DASHES[i % 3]);
      if (channels.length > 1) axes.key(name, i, COLOURS[i % 3]);
    });
  }
  add(box, "p", word("curve_note"), { class: "note" });
}

const count = (name, value) => operations.rows.reduce((sum, row) => sum + (operations.get(name, row) === value), 0);
const turnoutTable = table(
  "turnouts", turnouts, ["rank", "turnout", "status", "last_status", "operations", "faults", "warnings", "diagnosis", "step_since", "wear", "forecast", "operations_left", "days_left"],
  12, 0, () => true, (row) => row === state.turnout, (row) => focusOn(row, true));
const operationTable = table(
  "operations", operations, ["file", "turnout", "time", "direction", "status", "level1", "diagnosis", "confidence", "reason", "check_first"],
  25, +(count("status", "normal") < operations.rows.length), (row) => !state.only || operations.get("turnout", row) === turnouts.get("turnout", state.turnout),
  (row) => row === state.operation, (row) => { state.operation = row; drawOperation(); operationTable.fill(); byId("curve").scrollIntoView({ block: "nearest" }); });

function focusOn(row, only) {
  Object.assign(state, { turnout: row, only });
  if (only && turnouts.get("status", row) === "normal") operationTable.view.status = 0;
  operationTable.view.page = 0;
  operationTable.draw();
  state.operation = operationTable.first((at) => operations.get("turnout", at) === turnouts.get("turnout", row));
  drawPage();
}

function drawPage() {
  document.documentElement.lang = state.chinese ? "zh" : "en";
  byId("title").textContent = `${word(isLogs ? "log_title" : "title")}: ${content.source}`;
  byId("language").textContent = state.chinese ? "English" : "中文";
  document.querySelectorAll("[data-word]").forEach((node) => { node.textContent = word(node.dataset.word); });
  const unchecked = count("step_checked", false), totals = word("summary", operations.rows.length, turnouts.rows.length, count("status", "fault"), count("status", "warning"));
  byId("summary").textContent = [content.simulated && word("simulated"), totals, unchecked && word("no_step", unchecked)].filter(Boolean).join(" ");
  byId("disclaimer").textContent = word(isLogs ? "log_disclaimer" : "disclaimer");
  Object.assign(byId("only"), { hidden: !state.only, textContent: state.only ? word("only", turnouts.get("turnout", state.turnout)) : "" });
  byId("notes").replaceChildren();
  content.notes.forEach((note) => add(byId("notes"), "li", note));
  byId("skipped").replaceChildren();
  add(byId("skipped"), "summary", word("skipped_rows", content.skippedCount));
  content.skipped.forEach(([file, row, reason]) => add(byId("skipped"), "div", `${file}, ${word("row")} ${row}: ${reason}`, { class: "note" }));
  [turnoutTable.draw, operationTable.draw, drawTrend, drawOperation].forEach((draw) => draw());
}

byId("language").onclick = () => { state.chinese = !state.chinese; drawPage(); };
byId("print").onclick = () => window.print();
byId("only").onclick = () => focusOn(state.turnout, false);
window.onbeforeprint = window.onafterprint = (event) => { state.printing = event.type === "beforeprint"; turnoutTable.fill(); operationTable.fill(); };
focusOn(0, false);
