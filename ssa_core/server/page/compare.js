// Two words or texts: their score, what it is made of, and the senses that were taken.

import { go } from "./history.js";
import {
  articleLink, bars, card, choice, conceptLink, details, examples, field, form, guessNote, h, hidden,
  isolated, joined, note, percent, svg, unknownNote, wikiLink, wordLink,
} from "./parts.js";

const MOST_NAMES = 20; // of a side. Each costs a request.
const LEAST_CONFIDENCE = 0.15; // A menu helps most where the linker is unsure.

export const title = "Compare";

export function usual({ pairs: [[a, b] = ["", ""]] }) {
  return { a, b };
}

export function ask(fields, { pairs, languages }) {
  const label = (text, side) => (languages[0] === languages[1] ? text : `${text} (${languages[side]})`);
  return [
    h("h1", {}, "How related are they, and why?"),
    form(
      "compare",
      "Compare",
      field(label("A word, name or text", 0), "a", fields.get("a") ?? "", 2, "a"),
      field(label("Another", 1), "b", fields.get("b") ?? "", 2, "b"),
      [...fields].filter(([key]) => key.includes(":")).map((sense) => hidden(...sense)),
    ),
    examples("compare", pairs.map(([a, b]) => [[isolated(a), " · ", isolated(b)], { a, b }])),
  ];
}

export async function answer(fields, model, call) {
  const texts = ["a", "b"].map((side) => fields.get(side) ?? "");
  if (!texts.every((text) => text.trim())) return note("Type something on both sides, or pick an example.");
  const explain = ([a, b]) => call("explain", { a, b, top: 10 });
  const usual = await explain(texts);
  const names = model.has_names ? await ambiguous(usual, texts, fields, model, call) : [];
  const found = names.some((name) => name.chosen) ? await explain(withSenses(texts, names)) : usual;
  const parts = found.parts.filter((part) => part.score >= 0.0005);
  const unknown = found.unknown.flat();
  const isUnknown = !found.score && unknown.length > 0;
  return [
    !isUnknown && h("section", { class: "card wide" }, h("p", { class: "summary" }, found.summary), score(found), senses(names, fields)),
    found.unknown_titles.map((title) => note(`[[${title}]] names no concept, and is read as words.`)),
    unknownNote(unknown, model),
    found.guesses.map(guessNote),
    !found.score && !unknown.length && note("The model finds nothing that they share. Try words that say more."),
    found.pairings.length > 0 && card("Word by word", "Words that have a clear match are joined to it.", pairings(found.pairings)),
    found.concepts.length > 0 && card("Concepts that they share", "With what each adds to the score.", concepts(found.concepts)),
    parts.length > 0 && h("section", { class: "card wide" }, details("Details: what the score is made of", h("dl", { class: "parts" }, parts.map((part) => partRow(part, model))))),
  ];
}

// The names of both sides that have senses, each with the one that the address chose, if any.
async function ambiguous(found, texts, fields, { languages }, call) {
  const ofSide = async (text, side) => {
    const taken = found.senses.filter((sense) => sense.side === side && text.includes(sense.words));
    if (text.trim().split(/\s+/).length <= 3) return taken.length ? taken : [{ side, words: text.trim() }];
    // In a sentence, the score takes a single word as it is, but the reader may know better.
    const { mentions } = await call("link", { text, threshold: LEAST_CONFIDENCE, languages: languages[side] });
    const others = mentions.filter((own) => !taken.some(({ words }) => words.includes(own.text) || own.text.includes(words)));
    return [...taken, ...[...new Set(others.map((own) => own.text))].map((words) => ({ side, words }))];
  };
  const withOptions = async (name) => {
    const { senses } = await call("senses", { name: name.words, languages: languages[name.side] });
    const key = `${"ab"[name.side]}:${name.words}`;
    return { ...name, key, senses, chosen: fields.get(key) };
  };
  const sides = await Promise.all(texts.map(ofSide));
  const names = await Promise.all(sides.flatMap((own) => own.slice(0, MOST_NAMES)).map(withOptions));
  return names.filter((name) => name.title || name.senses.length > 0);
}

function withSenses(texts, names) {
  const linked = (text, { words, chosen }) => {
    const literal = words.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    const outsideLinks = new RegExp(`(\\[\\[.*?\\]\\])|(?<![\\p{L}\\p{N}])${literal}(?![\\p{L}\\p{N}])`, "gu");
    const link = (found, other) => (other && found !== words ? found : wikiLink(chosen));
    const changed = text.replace(outsideLinks, link);
    // In a script without spaces, a name has letters on both sides.
    return changed === text ? text.replaceAll(words, () => wikiLink(chosen)) : changed;
  };
  return texts.map((text, side) => names.filter((name) => name.side === side && name.chosen).reduce(linked, text));
}

function score({ score, percentile }) {
  const share = percentile >= 99.9 ? 99.9 : Math.floor(percentile);
  const standing = percentile < 50 ? "Most random pairs of this length score higher." : `Higher than ${share}% of random pairs of this length.`;
  const scale = h("div", { class: "scale" }, h("span", {}, "0 unrelated"), h("span", {}, "the same 1"));
  return [
    h(
      "div",
      { class: "score" },
      h("output", { "aria-label": "Relatedness" }, score.toFixed(2)),
      h("div", { "aria-hidden": true }, h("div", { class: "stack" }, h("span", { "--share": score })), scale),
    ),
    percentile !== null && h("p", { class: "about" }, standing),
  ];
}

function senses(names, fields) {
  const row = ({ side, words, title, key, senses, chosen }, number) => {
    const onchange = ({ target }) => {
      const next = new URLSearchParams(fields);
      if (target.value) next.set(key, target.value);
      else next.delete(key);
      go("compare", next, "stay");
    };
    const used = chosen ?? title;
    const label = [h("b", {}, isolated(words)), used ? [" is taken as ", conceptLink(used)] : " is taken in all its senses"];
    const options = senses.map((sense) => [sense.title, `${sense.title}: ${percent(sense.share)} of links`]);
    if (chosen && !senses.some((sense) => sense.title === chosen)) options.push([chosen, chosen]);
    const automatic = ["", "Let the model choose"];
    return h("div", { class: "ab"[side] }, choice(label, `sense-${number}`, [automatic, ...options], chosen ?? "", { onchange }));
  };
  return names.length > 0 && h("div", { class: "senses" }, names.map(row));
}

function pairings(found) {
  const [left, right] = ["a", "b"].map((side) => [...new Set(found.map((pairing) => pairing[side]))]);
  const rows = Math.max(left.length, right.length);
  const line = ({ a, b, score }) => {
    const [from, to] = [left.indexOf(a) + 0.5, right.indexOf(b) + 0.5];
    const shape = { d: `M0 ${from}C5 ${from} 5 ${to} 10 ${to}`, "stroke-width": 1 + (9 * score) / found[0].score };
    return svg("path", shape, svg("title", {}, `${a} ~ ${b}: ${score.toFixed(3)}`));
  };
  const column = (words, side) => h("ul", { class: side }, words.map((word) => h("li", {}, isolated(word))));
  const label = found.map(({ a, b }) => `${a} with ${b}`).join(", ");
  const lines = svg("svg", { viewBox: `0 0 10 ${rows}`, preserveAspectRatio: "none", role: "img", "aria-label": label }, found.map(line));
  return h("div", { class: "pairings", "--rows": rows }, column(left, "a"), lines, column(right, "b"));
}

function concepts(found) {
  const rows = found.map(({ concept, score, url }) => [[conceptLink(concept), articleLink(concept, url)], score]);
  return bars(rows, (value) => value.toFixed(value < 0.001 ? 4 : 3));
}

function partRow({ name, score, evidence }, model) {
  const areWords = ["topic", "usage"].includes(name) && model.languages[0] === model.languages[1];
  const shown = ["concepts", "senses"].includes(name) ? conceptLink : areWords ? wordLink : isolated;
  const names = joined(evidence.slice(0, 5).map((item) => shown(item.name)));
  return [
    h("dt", {}, name, h("span", { class: "number" }, score.toFixed(3))),
    h("dd", {}, h("span", { class: "about" }, model.parts[name], names.length > 0 && ": "), names),
  ];
}
