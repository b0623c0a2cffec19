// How Sphinx's search ranks results. The numbers are its own defaults; `score` is ours.
var Scorer = {
  objNameMatch: 11,
  objPartialMatch: 6,
  objPrio: { 0: 15, 1: 5, 2: -5 },
  objPrioDefault: 0,
  title: 15,
  partialTitle: 7,
  term: 5,
  partialTerm: 2,

  // Sphinx only knows whether a page has a word, so a passing mention ties with the chapter on it. A page that
  // is named after the query, by its file or by its title, outranks every other result.
  score: ([page, title, anchor, , score]) => {
    const NAMED_AFTER_IT = 50;
    const words = (text) => splitQuery(text.toLowerCase());
    const name = words(`${page} ${title}`);
    const query = words(new URLSearchParams(location.search).get("q"));
    return score + (!anchor && query.every((word) => name.includes(word)) ? NAMED_AFTER_IT : 0);
  },
};
