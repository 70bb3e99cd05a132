// A text, with the concepts that it mentions marked in place.

import {
  address, articleLink, bars, card, choice, conceptLink, examples, field, form, h, isolated, marked,
  note, percent, wikiLink,
} from "./parts.js";

const THRESHOLDS = [["", "the usual"], ["0.5", "only sure ones"], ["0.02", "all that may be"]];

export const title = "Link";

export const usual = ({ texts }) => ({ text: texts[0] ?? "" });

export function ask(fields, { texts, languages }) {
  const codes = languages.map((code) => [code, code]);
  const onchange = ({ target }) => target.form.requestSubmit();
  return [
    h("h1", {}, "Which concepts does a text mention?"),
    form(
      "link",
      "Link",
      field("Paste a text", "text", fields.get("text") ?? "", 4),
      choice("Links", "threshold", THRESHOLDS, fields.get("threshold") ?? "", { onchange }),
      languages[0] !== languages[1] && choice("Language", "language", codes, fields.get("language")),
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
  const { mentions } = await call("link", { text, threshold, languages: code });
  if (!mentions.length) return note("The model finds no concept here. Choose “all that may be”, or paste a text with more names.");
  const mark = (words, { title, score }) => {
    const isOther = title.toLowerCase() !== words.toLowerCase();
    const href = address("explore", { q: wikiLink(title) });
    return h("a", { class: "mention", href, title: `${title} (${percent(score)})` }, h("mark", { "--share": score }, words), isOther && h("small", {}, isolated(title)));
  };
  const surest = new Map(mentions.toSorted((a, b) => a.score - b.score).map((mention) => [mention.title, mention]));
  const rows = [...surest.values()].sort((a, b) => b.score - a.score).map(({ title, url, score }) => [[conceptLink(title), articleLink(title, url)], score]);
  return [
    card("The text", "A stronger colour is a surer link. A title follows where it differs from the words.", marked(text, mentions, mark)),
    card("Its concepts", "With how sure the model is.", bars(rows, percent, 1)),
  ];
}
