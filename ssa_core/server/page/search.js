// An index's best documents, each with why it matched.

import {
  choice, conceptLink, examples, field, form, h, isolated, joined, marked, note, unknownNote,
} from "./parts.js";

const LEAST_SHOWN = 0.005; // Less would read as 0.00.
const PARTS = {
  words: "the query's words",
  pairs: "its words side by side",
  topic: "the same topic",
  feedback: "words of the best hits",
  "like hits": "the topic of the best hits",
  neighbours: "similar documents' scores",
};

export const title = "Search";

export const usual = ({ indexes: [first] }) => (first ? { q: first.queries[0] ?? "" } : {});

const indexOf = (fields, { indexes }) => indexes.find(({ name }) => name === fields.get("index")) ?? indexes[0];

export function ask(fields, model) {
  const index = indexOf(fields, model);
  const heading = h("h1", {}, "Which documents match, and why?");
  if (!index) return heading;
  const [asked, written] = model.languages;
  const label = asked === written ? "A query" : `A query (${asked}) of documents (${written})`;
  const options = model.indexes.map(({ name, documents }) => [name, `${name} (${documents.toLocaleString("en")})`]);
  return [
    heading,
    form("search", "Search", field(label, "q", fields.get("q") ?? ""), choice("Index", "index", options, index.name)),
    examples("search", index.queries.map((q) => [isolated(q), { q, index: index.name }])),
  ];
}

export async function answer(fields, model, call) {
  if (!model.indexes.length) {
    return note("There is nothing to search yet. Start the server with a folder, file or index of documents: ", h("code", {}, "ssa serve --index notes/"));
  }
  const query = (fields.get("q") ?? "").trim();
  if (!query) return note("Type a query, or pick an example.");
  const { hits: all, unknown } = await call("search", { query, index: fields.get("index") ?? model.indexes[0].name });
  const hits = all.filter(({ score }) => score >= LEAST_SHOWN);
  if (!hits.length) return unknownNote(unknown, model) ?? note("No document matches. Try other words, or fewer.");
  return h("ol", { class: "hits" }, hits.map(hit));
}

function hit({ heading, id, text, passage, matches, score, parts, concepts }) {
  const spans = matches.map(([start, end, asked]) => ({ start, end, asked }));
  const mark = (words, { asked }) => h("mark", { title: `matches “${asked}”` }, words);
  const shown = Object.keys(parts).map((name, tone) => ({ name, tone, value: parts[name] })).filter(({ value }) => value >= LEAST_SHOWN);
  const segment = ({ tone, value }) => h("span", { class: `tone-${tone}`, "--share": value });
  const reason = ({ name, tone, value }) => h("li", { class: `tone-${tone}` }, `${PARTS[name] ?? name} `, h("span", { class: "number" }, value.toFixed(2)));
  return h(
    "li",
    { class: "card" },
    h("div", {}, heading && h("h2", { dir: "auto" }, heading), marked(text, spans, mark, ...passage), h("p", { class: "about" }, isolated(id))),
    h(
      "div",
      { class: "reasons" },
      h("div", { class: "score" }, h("b", {}, score.toFixed(2)), h("div", { class: "stack" }, shown.map(segment))),
      h("ul", {}, shown.map(reason)),
      concepts.length > 0 && h("p", {}, h("span", { class: "about" }, "Shared concepts: "), joined(concepts.map(conceptLink))),
    ),
  );
}
