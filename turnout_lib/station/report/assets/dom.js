// Making elements. Text only ever enters the page through textContent, so a name or a log line can't become markup.

export function add(parent, tag, text = "", attributes = {}) {
  const node = document.createElement(tag);
  node.textContent = text;
  Object.entries(attributes).forEach(([key, value]) => node.setAttribute(key, value));
  return parent.appendChild(node);
}

/** @returns {any[]} */
export const all = (selector) => [...document.querySelectorAll(selector)];
export const box = (parent, classes = "") => add(parent, "div", "", { class: classes });
export const note = (parent, text) => add(parent, "p", text, { class: "note" });
export const empty = (parent, text) => add(parent, "p", text, { class: "empty" });

export function button(parent, text, act, classes = "") {
  const node = add(parent, "button", text, { type: "button", class: classes });
  node.onclick = act;
  return node;
}

// `choices` are pairs of a value and its text.
export function options(select, choices, chosen) {
  choices.forEach(([value, text]) => add(select, "option", text, { value }));
  if (chosen !== undefined) select.value = chosen;
  return select;
}

// `columns` are {name, title, fill(cell, row)}; `fill` gives the cell's text, or fills it and gives nothing.
// Returns the rows' elements.
export function table(parent, columns, rows) {
  const node = add(box(parent, "scroll"), "table");
  const head = add(add(node, "thead"), "tr");
  columns.forEach(({ name, title }) => add(head, "th", title, { class: name, scope: "col" }));
  const body = add(node, "tbody");
  return rows.map((row) => {
    const line = add(body, "tr");
    for (const { name, title, fill } of columns) {
      const cell = add(line, "td", "", { class: name, "data-title": title });
      const text = fill(cell, row);
      if (typeof text === "string") cell.textContent = text;
    }
    return line;
  });
}
