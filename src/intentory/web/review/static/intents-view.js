// Whole intents: their examples, traffic and rivals, and renaming, merging and deleting them.
import { get, latestOnly } from "./api.js";
import { intentChoice, sameName } from "./choices.js";
import { clusterLink } from "./cluster-list.js";
import { $, button, confirming, counted, dot, failures, h, notice, percent } from "./dom.js";
import { decide } from "./outbox.js";
import { pick } from "./picker.js";
import { emit, look, on, show, store, whileShown } from "./store.js";

const askList = latestOnly($("#intents-view"));
const askIntent = latestOnly($("#intent-examples"));
const fail = ({ message }) => message && notice(message);
const statusOf = ({ known, proposal }) => (proposal ? "open" : known ? "known" : "named");
const STATUSES = { open: "Proposed by the LLM", known: "Known", named: "Newly named" };
let intents = [];
let drawn = null; // the intent whose name and examples are in view

export function openIntent(name) {
  store.intent = name;
  show("intents");
}

function choose(name) {
  $("#description").blur(); // which saves it, for the intent that it was written for
  store.intent = name;
  look();
  emit("place");
  draw();
}

export function stepIntents(by) {
  const next = intents[intents.findIndex(({ intent }) => intent === drawn) + by];
  if (next && !$("#intent").contains(document.activeElement)) choose(next.intent);
}

function size({ proposal, left_out: out, share }) {
  if (proposal) return `~${Math.round(100 * proposal.share)}%`;
  return out ? "left out" : percent(share ?? 0);
}

const option = (row) =>
  h(
    "div.option",
    { role: "option", "aria-selected": row.intent === drawn, onclick: () => choose(row.intent) },
    dot(statusOf(row)),
    h("span.clip", { dir: "auto" }, row.intent),
    h("span.soft.small.number", {}, size(row)),
  );

function drawAll(rows) {
  intents = rows.sort((a, b) => (b.proposal?.share ?? -1) - (a.proposal?.share ?? -1));
  draw();
}

function draw() {
  const row = intents.find(({ intent }) => intent === store.intent) ?? intents[0];
  $("#no-intents").hidden = Boolean(row);
  $("#intent").hidden = !row;
  if (row?.intent !== drawn) {
    $("#intent-examples .tables").replaceChildren();
    $("#intent").scrollTop = 0;
    // A name that is being typed for an intent that has vanished must not rename another.
    if ($("#intent").contains(document.activeElement)) document.activeElement.blur();
    $("#rename").value = drawn = row?.intent ?? null;
  }
  $("#intent-list").replaceChildren(...intents.map(option));
  $("#intent-list [aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  if (row) drawIntent(row);
}

function drawIntent(row) {
  if (document.activeElement !== $("#description")) $("#description").value = row.description ?? "";
  $("#intent-status").className = `badge ${statusOf(row)}`;
  $("#intent-status").textContent = STATUSES[statusOf(row)];
  const { proposal } = row;
  $("#accept-intent").hidden = !proposal;
  $("#proposal").textContent = proposal
    ? `It is likely to take ${percent(proposal.share)} of ${store.overview.whole}. Accepting names ${counted(proposal.clusters.length, "cluster")}.`
    : "";
  $("#intent-facts").textContent = [
    row.share && `${percent(row.share)} of ${store.overview.whole}`,
    row.conversations && `raised in ${percent(row.conversations)} of conversations`,
    `asked ${counted(row.traffic, "time")}`,
    failures(row),
    counted(row.queries, "distinct query", "distinct queries"),
  ]
    .filter(Boolean)
    .join("  ·  ");
  const rival = (name) =>
    h(
      "li",
      {},
      button(h("span.clip", {}, name), () => choose(name), ".quiet"),
    );
  $("#rivals").replaceChildren(...row.rivals.map(rival));
  const clusters = [...row.clusters, ...(proposal?.clusters ?? [])].filter((id) =>
    store.byId.has(id),
  );
  $("#intent-clusters").replaceChildren(...clusters.map((id) => clusterLink(id, false)));
  askIntent(get("intent", { name: row.intent }), (found) => drawExamples(row.intent, found), fail);
}

function drawExamples(intent, { examples, missed }) {
  const line = (text, origin, label, act) =>
    h(
      "div.query",
      {},
      h("span.text", { dir: "auto" }, text),
      origin && h("span.soft.small", {}, origin),
      button(label, act, ".quiet"),
    );
  const example = ({ text, origin }) =>
    line(text, origin === "model" ? "by the LLM" : origin, "Remove", () =>
      decide("examples/remove", { text }),
    );
  const miss = (text) => line(text, "", "Add", () => decide("answer", { text, intent }));
  const heading = (...parts) => h("h2", {}, ...parts.map((part) => h("span", {}, part)));
  const column = (title, rows) =>
    h("section", { "aria-label": title }, heading(title, rows.length), rows);
  const tables = $("#intent-examples .tables");
  const scrolled = [...tables.children].map((each) => each.scrollTop);
  tables.replaceChildren(column("Examples", examples.map(example)));
  if (missed.length) tables.append(column("Near misses", missed.map(miss)));
  [...tables.children].forEach((each, place) => (each.scrollTop = scrolled[place] ?? 0));
}

function mergeInto(intent, into) {
  store.intent = into;
  decide("intents/merge", { intent, into });
}

$("#rename-form").onsubmit = (event) => {
  event.preventDefault();
  const [intent, to] = [drawn, $("#rename").value.trim()];
  const same = (name) => name !== intent && sameName(name, to);
  const into = store.overview.intents.find(same);
  const text = `There is an intent “${into}” already. “${intent}” would become part of it.`;
  if (into) return confirming("Merge them?", text, "Merge", () => mergeInto(intent, into));
  decide("intents/rename", { intent, to }).then(
    () => (store.intent = to),
    () => {},
  );
};
$("#description").onchange = () =>
  decide("intents/describe", { intent: drawn, description: $("#description").value });
$("#intent").onkeydown = ({ key }) => {
  if (key !== "Escape") return;
  $("#rename").value = drawn;
  $("#description").value = intents.find(({ intent }) => intent === drawn).description ?? "";
};
$("#merge-intent").onclick = () => {
  const intent = drawn;
  const choices = store.overview.intents.filter((name) => name !== intent).map(intentChoice);
  pick(`Merge “${intent}” into…`, { choices }, (into) => mergeInto(intent, into));
};
$("#delete-intent").onclick = () => {
  const intent = drawn;
  const text = "Its clusters and answers become undecided, and its examples are not trained on.";
  confirming(`Delete “${intent}”?`, text, "Delete it", () => decide("intents/delete", { intent }));
};
$("#accept-intent").onclick = () => {
  store.intent =
    intents.find(({ intent, proposal }) => proposal && intent !== drawn)?.intent ?? drawn;
  decide("intents/accept", { names: [drawn] });
};
$("#accept-all").onclick = () =>
  decide("intents/accept", { names: store.overview.proposed }, store.overview.version);
on("overview", () => {
  const { length } = store.overview.proposed;
  $("#proposals").hidden = !length;
  $("#proposals span").textContent = `The LLM proposes ${counted(length, "intent")}.`;
});
whileShown("intents", () => askList(get("intents"), drawAll, fail));
