// Shows the view that the address names. All state is in the address, so Back and sharing work.
//
// A view has a `title`, the `usual` fields that it opens with, `ask` for its form, and `answer`.

import { Failure, call, hasToken, keepToken } from "./api.js";
import * as compare from "./compare.js";
import * as explore from "./explore.js";
import { arrive } from "./history.js";
import * as link from "./link.js";
import { h, isolated } from "./parts.js";
import * as search from "./search.js";

const VIEWS = new Map(Object.entries({ compare, explore, link, search }));
const [ask, status, stop, result] = ["ask", "status", "stop", "result"].map((id) => document.getElementById(id));

let model;
let showing = new AbortController();
let shownView;

async function show() {
  showing.abort();
  const { signal } = (showing = new AbortController());
  const [, asked, query] = location.hash.match(/^#?([^?]*)\??(.*)/s);
  const name = VIEWS.has(asked) ? asked : "compare";
  const view = VIEWS.get(name);
  const focused = document.activeElement;
  const scroll = arrive();
  for (const tab of document.querySelectorAll("nav a")) {
    const isCurrent = tab.hash.startsWith(`#${name}`);
    tab.setAttribute("aria-current", isCurrent && "page");
    if (isCurrent) tab.hash = `${name}?${query}`; // A view is found again as it was left.
  }
  if (name !== shownView) result.replaceChildren();
  shownView = name;
  setBusy(true);
  stop.onclick = () => {
    showing.abort();
    result.replaceChildren(failure(new Failure("The request was given up.")));
    setBusy(false);
    scroll(result);
  };
  try {
    model ??= await described(signal);
    const fields = new URLSearchParams(query || view.usual(model));
    const subject = [...fields.values()].slice(0, 2).join(" · ").slice(0, 60);
    document.title = `${view.title}${subject && `: ${subject}`} – Salient Semantic Analysis`;
    ask.replaceChildren(h("div", {}, view.ask(fields, model)));
    refocus(focused);
    const content = await view.answer(fields, model, (route, body) => call(route, body, signal));
    if (signal.aborted) return;
    result.replaceChildren(h("div", { class: "answer" }, content));
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Failure)) console.error(error);
    result.replaceChildren(error.status === 401 ? tokenForm() : failure(error));
  }
  setBusy(false);
  refocus(focused, result);
  scroll(result);
}

function setBusy(isBusy) {
  result.setAttribute("aria-busy", isBusy);
  status.replaceChildren(isBusy ? "Working…" : "");
  stop.hidden = !isBusy;
}

// A keyboard's place is kept, though its element has been drawn anew.
function refocus(element, otherwise) {
  if (element.isConnected || document.activeElement !== document.body) return;
  (document.getElementById(element.id) ?? otherwise)?.focus({ preventScroll: true });
}

async function described(signal) {
  const facts = await call("model", undefined, signal);
  const [articles, words, concepts] = [facts.articles, facts.words, facts.concepts].map((n) => n.toLocaleString("en"));
  document.querySelector("footer").replaceChildren(
    h("p", {}, `This model knows ${words} words and ${concepts} concepts, from ${articles} articles. `, h("a", { href: "openapi.json" }, "HTTP API")),
    h("p", {}, isolated(facts.credit), " ", isolated(facts.licence)),
  );
  return facts;
}

function failure(error) {
  const isLasting = error.status >= 400 && error.status < 500;
  const next = isLasting ? " Change what you asked, and send it again." : h("button", { onclick: show }, "Try again");
  return h("p", { class: "note error", role: "alert" }, error.message, next);
}

function tokenForm() {
  const input = h("input", { type: "password", required: true, pattern: "\\s*[!-~]+\\s*", autofocus: true });
  const onsubmit = (event) => {
    event.preventDefault();
    keepToken(input.value);
    show();
  };
  const advice = hasToken() ? "That token is not the server's. Enter another" : "This server needs its token";
  return h("form", { onsubmit }, h("label", { class: "field" }, h("span", {}, advice), input), h("button", {}, "Open"));
}

addEventListener("hashchange", show);
show();
