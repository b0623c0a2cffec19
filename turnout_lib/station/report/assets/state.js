// What the page was given, and what the reader has chosen.

export const setup = JSON.parse(document.getElementById("setup").textContent);

// The views ask `source` for their data, so that the report and the server's page can share them.
// `desk` adds the controls that write (acknowledge, close, label...). Only the server's page has any.
export const page = { chinese: setup.language === "zh", printing: false, overview: null, source: null, desk: null };

// A choice within a view is kept in the browser's history: it outlives a reload and Back, and a link starts afresh.
export const recall = (key, usual) => history.state?.[key] ?? usual;
export const remember = (key, value) => history.replaceState({ ...history.state, [key]: value }, "");
