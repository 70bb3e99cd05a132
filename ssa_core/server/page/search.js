// An index's best documents, each with why it matched.

import { go } from "./history.js";
import {
  choice, conceptLink, details, examples, field, form, h, hidden, isolated, joined, marked, note,
  quoted, resultLink, unknownNote, wikiLink,
} from "./parts.js";

const PAGE = 10;
const LONGEST_VALUE = 80; // of a field that is shown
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
  // Another index has other fields, so the filters go.
  const onchange = ({ target }) => go("search", { q: target.form.elements.q.value, index: target.value });
  const filters = fields.getAll("where").filter(Boolean);
  const without = (filter) => resultLink("search", changed(fields, { where: filters.filter((own) => own !== filter) }), isolated(filter), " ×");
  return [
    heading,
    form(
      "search",
      "Search",
      field(label, "q", fields.get("q") ?? ""),
      filters.map((filter) => hidden("where", filter)),
      field("A filter, such as year>=2003", "where", "", 0, "filter"),
      choice("Index", "index", options, index.name, { onchange }),
    ),
    filters.length > 0 && h("p", { class: "examples" }, h("span", {}, "Filters"), filters.map(without)),
    examples("search", index.queries.map((q) => [isolated(q), { q, index: index.name }])),
  ];
}

// The fields of the first page of another search. A list gives a field several values.
function changed(fields, changes) {
  const next = new URLSearchParams(fields);
  for (const [name, values] of Object.entries({ offset: [], ...changes })) {
    next.delete(name);
    for (const value of [values].flat()) next.append(name, value);
  }
  return next;
}

export async function answer(fields, model, call) {
  if (!model.indexes.length) {
    return note("There is nothing to search yet. Start the server with a folder, file or index of documents: ", h("code", {}, "ssa serve --index notes/"));
  }
  const [query, similar] = [(fields.get("q") ?? "").trim(), fields.get("like")];
  if (!query && similar === null) return note("Type a query, or pick an example.");
  const offset = Number(fields.get("offset"));
  const found = await call("search", {
    ...(similar === null ? { query } : { similar }),
    index: fields.get("index") ?? model.indexes[0].name,
    where: fields.getAll("where").filter(Boolean),
    count_by: similar === null ? ["concept"] : [],
    top: PAGE + 1,
    offset,
  });
  const notes = [
    similar !== null && note("Documents like ", quoted(similar), "."),
    Object.entries(found.corrections).map(([typed, own]) => note(quoted(typed), " is read as ", quoted(own), ".")),
    found.unmatched_words.length > 0 && note("No document has ", joined(found.unmatched_words.map(quoted)), "."),
  ];
  if (!found.hits.length) return [notes, unknownNote(found.unknown, model) ?? note("No document matches. Try other words, or fewer words and filters.")];
  const facet = ([name, count]) => resultLink("search", changed(fields, { q: `${query} ${wikiLink(name)}` }), isolated(name), ` (${count})`);
  const facets = (found.counts.concept ?? []).filter(([name]) => !query.includes(wikiLink(name))).slice(0, 8);
  const turn = (label, by) => resultLink("search", changed(fields, { offset: Math.max(0, offset + by) }), label);
  return [
    notes,
    facets.length > 0 && h("p", { class: "examples wide facets" }, h("span", {}, "Only those that mention"), facets.map(facet)),
    h("ol", { class: "hits" }, found.hits.slice(0, PAGE).map((own) => hit(own, fields))),
    h("p", { class: "examples wide" }, offset > 0 && turn("Previous", -PAGE), found.hits.length > PAGE && turn("Next", PAGE)),
  ];
}

function hit({ heading, id, text, fields, passage, matches, title_matches, score, parts, concepts }, asked) {
  const spans = (found) => found.map(([start, end, word]) => ({ start, end, word }));
  const mark = (words, { word }) => h("mark", { title: `matches “${word}”` }, words);
  const shown = Object.entries(parts).filter(([, value]) => value >= LEAST_SHOWN);
  const reason = ([name, value]) => h("li", {}, `${PARTS[name] ?? name} `, h("span", { class: "number" }, value.toFixed(2)));
  // Several = on one field are alternatives, so a second would widen the search.
  const others = (name) => asked.getAll("where").filter((own) => own.split("=")[0].trim().toLowerCase() !== name);
  const filter = ([name, value]) => resultLink("search", changed(asked, { where: [...others(name), `${name}=${value}`] }), isolated(name), ": ", isolated(`${value}`));
  const values = Object.entries(fields).flatMap(([name, value]) => [value].flat().map((own) => [name, own]));
  const short = values.filter(([, value]) => typeof value !== "object" && value !== "" && `${value}`.length <= LONGEST_VALUE);
  return h(
    "li",
    { class: "card" },
    h(
      "div",
      {},
      heading && h("h2", { dir: "auto" }, [...marked(heading, spans(title_matches), mark).childNodes]),
      marked(text, spans(matches), mark, ...passage),
      h("p", { class: "about" }, joined([isolated(id), ...short.map(filter), resultLink("search", changed(asked, { like: id }), "More like this")], " · ")),
    ),
    h(
      "div",
      { class: "reasons" },
      h("div", { class: "score" }, h("b", {}, score.toFixed(2)), h("div", { class: "stack" }, h("span", { "--share": score }))),
      concepts.length > 0 && h("p", {}, h("span", { class: "about" }, "Both mention "), joined(concepts.map(conceptLink))),
      details("Details", h("ul", {}, shown.map(reason))),
    ),
  );
}
