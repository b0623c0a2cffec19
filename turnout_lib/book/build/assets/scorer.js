// How the site's search ranks its results, and the excerpt under each. The numbers are Sphinx's defaults; `score` is ours.
var Scorer = {
  objNameMatch: 11,
  objPartialMatch: 6,
  objPrio: { 0: 15, 1: 5, 2: -5 },
  objPrioDefault: 0,
  title: 15,
  partialTitle: 7,
  term: 5,
  partialTerm: 2,

  // Sphinx only knows whether a page has a word, so a passing mention ties with the chapter on it. Here a page gains
  // by being named after the query, by having its words side by side, and by how often it has them.
  score: ([page, title, anchor, , score]) => {
    const NAMED_AFTER_IT = 50;
    const HAS_THE_PHRASE = 20; // puts it above a class or function that has the words somewhere in its name
    const EACH_DOUBLING = 3;
    const OTHER_LANGUAGE = -10;
    if (anchor) return score;
    const { phrase, words } = searchedFor();
    const name = splitQuery(`${page} ${title}`.toLowerCase());
    const mentions = (PASSAGES[page] ?? []).join("\n").toLowerCase().split(phrase).length - 1;
    return score
      + (words.every((word) => name.includes(word)) ? NAMED_AFTER_IT : 0)
      + (mentions && words.length > 1 ? HAS_THE_PHRASE : 0)
      + EACH_DOUBLING * Math.log2(1 + mentions)
      + (page.endsWith("-zh") && !/\p{Script=Han}/u.test(phrase) ? OTHER_LANGUAGE : 0);
  },
};

function searchedFor() {
  const phrase = new URLSearchParams(location.search).get("q").trim().toLowerCase().replace(/\s+/g, " ");
  return { phrase, words: splitQuery(phrase) };
}

// A piece of the first passage that has the whole query, or else most of its words, with those words marked.
function excerpt(passages) {
  const LENGTH = 220;
  const BEFORE = 60;
  const SENTENCE = 40; // a shorter passage, such as a table's cell, says too little if a longer one matches as well
  const { phrase, words } = searchedFor();
  const stems = words.map((word) => new Stemmer().stemWord(word).replace(/i$/, "")); // Porter's stem of "dry" is "dri"
  const found = (passage) => [phrase, ...stems].filter((part) => passage.toLowerCase().includes(part));
  const worth = (passage) => 2 * found(passage).length + (passage.length >= SENTENCE);
  const best = passages.reduce((best, passage) => (worth(passage) > worth(best) ? passage : best), "");
  const start = best.length > LENGTH ? Math.max(best.toLowerCase().indexOf(found(best)[0]) - BEFORE, 0) : 0;
  const paragraph = document.createElement("p");
  paragraph.className = "context";
  paragraph.append(`${start ? "…" : ""}${best.slice(start, start + LENGTH)}${start + LENGTH < best.length ? "…" : ""}`);
  for (const part of found(best)) _highlightText(paragraph, part, "highlighted");
  return paragraph;
}

// Sphinx adds the results one by one. A result for a whole page gets an excerpt; that for a heading or a name says enough.
new MutationObserver(() => {
  for (const link of document.querySelectorAll("ul.search > li > a:only-child")) {
    const passages = PASSAGES[link.getAttribute("href").replace(/\.html$/, "")];
    if (passages) link.after(excerpt(passages));
  }
}).observe(document.documentElement, { childList: true, subtree: true });
