// A text, with the concepts that it mentions marked in place.

import { address } from "./history.js";
import {
  articleLink, bars, card, choice, conceptLink, examples, field, form, h, isolated, languageChoice,
  marked, note, percent, sendsForm, wikiLink,
} from "./parts.js";

const THRESHOLDS = [["", "the usual"], ["0.5", "only sure ones"], ["0.02", "all that may be"]];

export const title = "Link";

export const usual = ({ texts }) => ({ text: texts[0] ?? "" });

export function ask(fields, { texts, languages, vocabularies }) {
  const sources = [["", "Wikipedia"], ...vocabularies.map(({ name }) => [name, name])];
  return [
    h("h1", {}, "What is a text about, and what does it mention?"),
    form(
      "link",
      "Link",
      field("Paste a text", "text", fields.get("text") ?? "", 4),
      choice("Links", "threshold", THRESHOLDS, fields.get("threshold") ?? "", sendsForm),
      vocabularies.length > 0 && choice("Tags from", "vocabulary", sources, fields.get("vocabulary") ?? "", sendsForm),
      languageChoice(fields, languages),
    ),
    examples("link", texts.map((text) => [isolated(text), { text }])),
  ];
}

export async function answer(fields, model, call) {
  if (!model.has_names) return note("This model is of an old format, which has no names. Build it again with ssa-build.");
  const text = fields.get("text") ?? "";
  if (!text.trim()) return note("Paste a text, or pick an example.");
  const code = fields.get("language");
  const threshold = fields.get("threshold") ? Number(fields.get("threshold")) : null;
  const vocabulary = fields.get("vocabulary") || null;
  const [{ mentions }, { tags: [tags] }] = await Promise.all([
    call("link", { text, threshold, languages: code }),
    call("tag", { texts: [text], vocabulary, languages: code }),
  ]);
  const subjects = tags.length ? card("Its tags", "What it is mainly about, with how sure the model is.", bars(tags.map((tag) => [tagName(tag, vocabulary), tag.score]), percent, 1)) : vocabulary && note("No term of this vocabulary fits the text.");
  if (!mentions.length) return [subjects, note("The model finds no concept here. Choose “all that may be”, or paste a text with more names.")];
  const mark = (words, { title, score }) => {
    const isOther = title.toLowerCase() !== words.toLowerCase();
    const href = address("explore", { q: wikiLink(title) });
    return h("a", { class: "mention", href, title: `${title} (${percent(score)})` }, h("mark", { "--share": score }, words), isOther && h("small", {}, isolated(title)));
  };
  const surest = new Map(mentions.toSorted((a, b) => a.score - b.score).map((mention) => [mention.title, mention]));
  const rows = [...surest.values()].sort((a, b) => b.score - a.score).map(({ title, url, score }) => [[conceptLink(title), articleLink(title, url)], score]);
  return [
    card("The text", "A stronger colour is a surer link. A title follows where it differs from the words.", marked(text, mentions, mark)),
    subjects,
    card("Its concepts", "With how sure the model is.", bars(rows, percent, 1)),
  ];
}

function tagName({ title, id, url, wikidata }, vocabulary) {
  const ids = [vocabulary && id !== title && id, wikidata].filter(Boolean);
  return [vocabulary ? isolated(title) : conceptLink(title), articleLink(title, url), h("span", { class: "about" }, " ", isolated(ids.join(" · ")))];
}
