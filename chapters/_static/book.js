// What the book adds to its theme: content that fits a phone, figures that enlarge, and downloads that work from disk.
"use strict";

// Called by the scripts in _sources, which the build writes.
function saveSource(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
}

document.addEventListener("DOMContentLoaded", () => {
  const WORDS = document.documentElement.lang.startsWith("zh")
    ? { scroll: "左右滑动查看其余部分 ↔", enlarge: "放大", close: "关闭" }
    : { scroll: "Scroll sideways for the rest ↔", enlarge: "Enlarge", close: "Close" };
  const PHONE = matchMedia("(max-width: 600px)");
  const SMALLEST_EQUATION = 0.7; // as a share of its usual size; a wider one scrolls
  const SENTENCE_LENGTH = 30; // a table with a cell this long is read row by row, not compared down its columns
  const NEVER_HIDDEN = /verdict|leak-free|结论|无泄露/i; // columns without which the others mislead
  const MOST_PHONE_COLUMNS = 3;

  const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const overflows = (box) => box.scrollWidth > box.clientWidth + 1;
  const inArticle = (selector) => document.querySelectorAll(`.bd-article :is(${selector})`);

  // Give each cell its column's heading, and say whether the table can be shown as a card for each row.
  function labelCells(table) {
    if (!table.tHead || table.querySelector("tbody [colspan], [rowspan]")) return false;
    const headingRows = [...table.tHead.rows].map((row) =>
      [...row.cells].flatMap((cell) => Array(cell.colSpan).fill(cell.textContent.trim())));
    const headings = headingRows[0].map((_, column) => headingRows.map((row) => row[column]).filter(Boolean).join(", "));
    const cells = [...table.querySelectorAll("tbody :is(th, td)")];
    for (const cell of cells) cell.dataset.label = headings[cell.cellIndex];
    return headings.some((heading) => NEVER_HIDDEN.test(heading))
      || cells.some((cell) => cell.textContent.trim().length >= SENTENCE_LENGTH);
  }

  // The cells that name each row stay in view while the rest scrolls. Under a group's name, the row's own is the last.
  function markRowNames(table) {
    const rows = [...(table.tBodies[0]?.rows ?? [])];
    const names = (row) => Math.max(row.querySelectorAll("th").length, 1);
    for (const row of rows) row.cells[names(row) - 1]?.classList.add("row-name");
    for (const row of rows.length ? table.tHead?.rows ?? [] : []) {
      const corner = row.cells[names(rows[0]) - 1];
      if (corner?.colSpan === 1) corner.classList.add("row-name");
    }
  }

  // Call `fit` whenever the box gets a new width, as when it is unfolded, and say so if it still doesn't fit.
  function keepFitted(box, fit) {
    const hint = create("div", { className: "scroll-hint", textContent: WORDS.scroll, hidden: true });
    box.before(hint);
    const update = () => {
      fit();
      hint.hidden = !overflows(box);
      if (!hint.hidden) box.tabIndex = 0;
    };
    let width;
    new ResizeObserver(() => {
      if (box.clientWidth === width) return;
      width = box.clientWidth;
      requestAnimationFrame(update);
    }).observe(box);
    document.fonts.addEventListener("loadingdone", update);
    return update;
  }

  function fitTable(table) {
    let box = table.closest(".table-scroll, .pst-scrollable-table-container");
    if (!box) {
      box = create("div", { className: "table-scroll" });
      table.before(box);
      box.append(table);
    }
    const stackable = labelCells(table);
    markRowNames(table);
    keepFitted(box, () => {
      table.classList.remove("stacked", "scrolls");
      const cramped = overflows(box) || table.rows[0]?.cells.length > MOST_PHONE_COLUMNS;
      table.classList.toggle("stacked", stackable && PHONE.matches && cramped);
      table.classList.toggle("scrolls", overflows(box));
    });
  }

  function fitEquation(box) {
    const update = keepFitted(box, () => {
      box.style.fontSize = "";
      for (let size = 0.95; overflows(box) && size > SMALLEST_EQUATION - 0.01; size -= 0.05) {
        box.style.fontSize = `${size}em`;
      }
    });
    new MutationObserver(update).observe(box, { childList: true }); // MathJax sets it after the page has loaded
  }

  function offerEnlarging(image) {
    const enlarge = () => {
      const dialog = create("dialog", { className: "enlarged", onclose: () => dialog.remove(), onclick: () => dialog.close() });
      dialog.append(create("button", { textContent: `${WORDS.close} ✕` }), create("img", { src: image.src, alt: image.alt }));
      document.body.append(dialog);
      dialog.showModal();
    };
    image.addEventListener("click", enlarge);
    image.after(create("button", { className: "enlarge", textContent: WORDS.enlarge, onclick: enlarge }));
  }

  // From disk, a browser ignores `download` and shows a notebook as text.
  function offerDownload(link) {
    link.removeAttribute("target");
    link.download = "";
    if (location.protocol !== "file:") return;
    link.addEventListener("click", (event) => {
      event.preventDefault();
      document.head.append(create("script", { src: `${link.href}.js` }));
    });
  }

  inArticle("table").forEach(fitTable);
  inArticle("div.math").forEach(fitEquation);
  inArticle("img").forEach(offerEnlarging);
  document.querySelectorAll("a.btn-download-source-button").forEach(offerDownload);
});
