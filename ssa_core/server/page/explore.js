// One word or name: its senses, its concepts and its neighbours, each a link to go on.

import { address } from "./history.js";
import {
  articleLink, bars, card, conceptLink, examples, field, form, guessNote, h, isolated,
  languageChoice, note, percent, unknownNote, wordLink,
} from "./parts.js";

export const title = "Explore";

export const usual = ({ names }) => ({ q: names[0] ?? "" });

export function ask(fields, { names, languages }) {
  return [
    h("h1", {}, "What does the model know of it?"),
    form(
      "explore",
      "Explore",
      field("A word or name, or [[Title]] for one concept", "q", fields.get("q") ?? ""),
      languageChoice(fields, languages),
    ),
    examples("explore", names.map((q) => [isolated(q), { q }])),
  ];
}

export async function answer(fields, model, call) {
  const word = (fields.get("q") ?? "").trim();
  if (!word) return note("Type a word or name, or pick an example.");
  const languages = fields.get("language") === model.languages[1] ? model.languages.toReversed() : model.languages;
  const isBridge = languages[0] !== languages[1];
  const body = { word, top: 12, languages };
  const [profile, words, { senses = [] }, { neighbors: concepts = [] }] = await Promise.all([
    call("profile", body),
    call("neighbors", body),
    model.has_names ? call("senses", { name: word, languages }) : {},
    model.has_names ? call("neighbors", { ...body, kind: "concepts" }) : {},
  ]);
  const concept = ({ title, url }) => [conceptLink(title), articleLink(title, url)];
  const why = (other) => {
    const [a, b] = languages === model.languages ? [word, other] : [other, word];
    return h("a", { class: "why", href: address("compare", { a, b }), "aria-label": `Why ${other}?` }, "why?");
  };
  const near = (rows, link, named) => bars(rows.map(({ name, score }) => [[link(name), why(named(name))], score]), undefined, 1);
  const cards = [
    senses.length > 0 && card("Senses", "What editors link it to.", bars(senses.slice(0, 12).map((s) => [concept(s), s.share]), percent, 1)),
    profile.concepts.length > 0 && card("Its concepts", "Those mentioned near it, which describe it.", bars(profile.concepts.map((c) => [concept(c), c.weight]))),
    words.neighbors.length > 0 && card("Nearest words", "By their score with it.", near(words.neighbors, (name) => wordLink(name, isBridge && languages[1]), String)),
    concepts.length > 0 && card("Nearest concepts", "By their score with it.", near(concepts, conceptLink, (title) => `[[${title}]]`)),
  ];
  const nothing = !cards.some(Boolean) && note("The model keeps nothing of this. Numbers and words such as “the” have no concepts: try another.");
  const isUnsure = profile.unknown.length + profile.guesses.length > 0;
  const other = isBridge && isUnsure && note(`It was read as ${languages[0]}. If it is ${languages[1]}, choose that language above.`);
  return [unknownNote(profile.unknown, model) ?? nothing, profile.guesses.map(guessNote), other, cards];
}
