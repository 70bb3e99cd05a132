// What the views are made of. Text only ever enters the page as text nodes and attributes.

import { address, go } from "./history.js";

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const h = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Keeps Arabic or Hebrew from reordering the words around it.
export const isolated = (text) => h("bdi", {}, text);

export const quoted = (text) => h("q", {}, isolated(text));

export const wikiLink = (title) => `[[${title}]]`;

// In a bridge, `language` is that of the word, if it is not the first.
export const wordLink = (word, language) =>
  h("a", { href: address("explore", { q: word, ...(language && { language }) }) }, isolated(word));

export const conceptLink = (title) =>
  h("a", { href: address("explore", { q: wikiLink(title) }) }, isolated(title));

export const articleLink = (title, url) =>
  url &&
  h("a", { class: "article", href: url, target: "_blank", rel: "noreferrer", "aria-label": `${title}: the article` }, "↗");

export const card = (title, about, ...content) =>
  h("section", { class: "card" }, h("h2", {}, title), about && h("p", { class: "about" }, about), content);

export const note = (...content) => h("p", { class: "note" }, content);

export const joined = (items, between = ", ") => items.map((item, n) => [n ? between : "", item]);

// Rows of [label, value]. The largest value fills its bar, unless `full` says what does.
export function bars(rows, shown = (value) => value.toFixed(2), full = Math.max(...rows.map((row) => row[1]))) {
  const row = ([label, value]) =>
    h("li", {}, h("span", {}, label), h("span", { class: "bar", "--share": value / full }), h("span", { class: "number" }, shown(value)));
  return h("ul", { class: "bars" }, rows.map(row));
}

export const percent = (share) => (share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

export function unknownNote(words, model) {
  if (!words.length) return null;
  const shown = joined(words.slice(0, 12).map(quoted));
  const size = model.words.toLocaleString("en");
  return note("The model does not know ", shown, `. It has ${size} words: check the spelling, or try a commoner word.`);
}

export const guessNote = ({ word, pieces }) =>
  note(quoted(word), " is unknown, and only guessed from ", joined(pieces.map(isolated), " and "), ".");

export const details = (label, ...content) => h("details", {}, h("summary", {}, label), content);

export const hidden = (name, value) => h("input", { type: "hidden", name, value });

export const sendsForm = { onchange: ({ target }) => target.form.requestSubmit() };

// What was typed and not sent, by the field and what the address has for it.
const drafts = new Map();

// Enter sends a text too. Shift and Enter starts a new line.
export function field(label, name, value, rows = 0, kind = "") {
  const onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  };
  const key = `${label} ${value}`;
  const oninput = ({ target }) => drafts.set(key, target.value);
  const shared = { name, id: `field-${name}`, dir: "auto", autocomplete: "off", "data-key": key, oninput };
  const input = rows ? h("textarea", { ...shared, rows, onkeydown }) : h("input", shared);
  input.value = drafts.get(key) ?? value;
  return h("label", { class: `field ${kind}` }, h("span", {}, label), input);
}

export function choice(label, name, options, chosen, attributes = {}) {
  const option = ([value, text]) => h("option", { value, selected: value === chosen }, text);
  return h("label", { class: "choice" }, h("span", {}, label), h("select", { name, id: `field-${name}`, dir: "auto", ...attributes }, options.map(option)));
}

// Only a bridge has one.
export const languageChoice = (fields, languages) =>
  languages[0] !== languages[1] && choice("Language", "language", languages.map((code) => [code, code]), fields.get("language"));

export function form(view, action, ...fields) {
  const onsubmit = (event) => {
    event.preventDefault();
    for (const { dataset } of event.target.elements) drafts.delete(dataset.key);
    go(view, new FormData(event.target));
  };
  return h("form", { class: view, onsubmit }, fields, h("button", { id: "send" }, action));
}

// A link that asks anew, as a form does.
export function resultLink(view, fields, ...content) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(view, fields);
  };
  return h("a", { href: address(view, fields), onclick }, content);
}

// Rows of [label, the fields of an address].
export function examples(view, rows) {
  const link = ([label, fields]) => resultLink(view, fields, h("span", {}, label));
  return rows.length > 0 && h("p", { class: "examples" }, h("span", {}, "Try"), rows.map(link));
}

// The server counts code points, where JavaScript's strings count UTF-16 units.
export function marked(text, spans, mark, from = 0, to = Infinity) {
  const letters = Array.from(text);
  const piece = (start, end) => letters.slice(start, end).join("");
  let done = from;
  const pieces = spans.map((span) => {
    if (span.start < done) return null;
    const before = piece(done, span.start);
    done = span.end;
    return [before, mark(piece(span.start, span.end), span)];
  });
  return h("p", { class: "text", dir: "auto" }, from > 0 && "… ", pieces, piece(done, to), to < letters.length && " …");
}
