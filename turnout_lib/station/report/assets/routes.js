// Addresses within the page: "#/VIEW" or "#/VIEW/KEY".
import { add } from "report/dom.js";

// How far down the reader was in each view.
export const scrolled = new Map();

const hashOf = (view, key) => `#/${view}${key === undefined ? "" : `/${encodeURIComponent(key)}`}`;

export function route() {
  const [, view = "home", key] = location.hash.split("/");
  return { view, key: key && new URLSearchParams(`key=${key}`).get("key") }; // unlike decodeURIComponent, it takes a stray %
}

export function go(view, key) {
  scrolled.delete(hashOf(view, key)); // Back returns to where the reader was, but a link opens at the top
  location.hash = hashOf(view, key);
}

export function link(parent, text, view, key) {
  const node = add(parent, "a", text, { href: hashOf(view, key) });
  node.onclick = (event) => {
    event.stopPropagation(); // it may stand in a row that leads elsewhere
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault(); // in the book's frame, the address alone would load the chapter
    go(view, key);
  };
  return node;
}
