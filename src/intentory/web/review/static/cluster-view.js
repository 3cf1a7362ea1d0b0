// The selected cluster: its figures, and the evidence to judge it by.
import { get, latestOnly } from "./api.js";
import { clusterLink } from "./cluster-list.js";
import { $, button, counted, failures, h, notice, number, percent } from "./dom.js";
import { writeName } from "./name-field.js";
import { QueryTable } from "./query-table.js";
import { current, isUndecided, on, store } from "./store.js";

const PAGE = 100;
const MOST = 2000;
const LINGER = 100; // milliseconds that the last cluster's queries stay, against flicker
const REMARKS = {
  mixed: "These queries hold no one intent. Split the cluster, or move those that belong together.",
  navigational: "These queries are only a name or a site, and ask for nothing in particular.",
  other: "These are not requests, so no share counts them. If you name them, they are trained on.",
  answer:
    "Replies to the bot may be names or passwords, so naming them gives no examples. If they are requests, correct their kind.",
};
export const clusterQueries = new QueryTable($("#cluster-queries"), { onChoice: labelButtons });
const ask = latestOnly($("#cluster-queries"));
let drawn = null; // the cluster in view
let listing = 0; // how many of all its queries are listed; 0 for the typical and borderline
let clearing;

function label(command, text) {
  $(`#cluster [data-command=${command}]`).firstChild.data = text;
}

export function toggleListing() {
  listing = listing ? 0 : PAGE;
  load();
}

/** Say what the buttons are about. Nothing may change its height, or a click would miss its row. */
function labelButtons(chosen) {
  $("#scope").textContent = `${chosen ? counted(chosen, "query", "queries") : "The cluster"}:`;
  $("#scope").classList.toggle("chosen-queries", chosen > 0);
  label("accept", chosen ? "Accept cluster" : "Accept");
}

function drawFacts(conversations) {
  const cluster = current();
  const facts = [
    `Cluster ${cluster.cluster}`,
    cluster.left_out && "left out of coverage",
    cluster.share !== null && `${percent(cluster.share)} of ${store.overview.whole}`,
    cluster.status === "known" && cluster.gap > 0 && `${percent(cluster.gap)} not covered`,
    `asked ${counted(cluster.traffic, "time")}`,
    failures(cluster),
    counted(cluster.queries, "distinct query", "distinct queries"),
    cluster.cohesion !== null && `cohesion ${cluster.cohesion.toFixed(2)}`,
    store.overview.groups.length && cluster.group && `group ${cluster.group}`,
    store.overview.grew && cluster.added > 0 && `+${number(cluster.added)} in the latest log`,
    conversations && `raised in ${percent(conversations)} of conversations`,
  ];
  $("#facts").textContent = facts.filter(Boolean).join("  ·  ");
}

function drawHead() {
  const cluster = current();
  const { statuses, clusters } = store.overview;
  const accepted = cluster.status === "known" && cluster.intent;
  const status = cluster.section === "other" ? cluster.kind : cluster.status;
  $("#status").className = `badge ${status}`;
  $("#status").textContent = accepted ? "Covered, accepted" : statuses[status];
  $("#remark").textContent =
    cluster.novel && cluster.covered_by
      ? `Users have only begun to ask this, and “${cluster.covered_by}” takes it. Name it, if it is another need.`
      : (REMARKS[cluster.kind] ?? REMARKS[cluster.section] ?? "");
  drawFacts();
  $("[data-command=reopen]").hidden = !cluster.intent;
  label("leaveOut", cluster.left_out ? "Count in coverage" : "Leave out of coverage");
  $("#all-done").hidden = clusters.some(isUndecided);
  $("#gone").hidden = !cluster.gone;
  if (drawn !== cluster.cluster) {
    drawn = cluster.cluster;
    listing = 0;
    drawLater(0);
    drawLikely([]);
    clusterQueries.release();
    clearTimeout(clearing);
    clearing = setTimeout(drawNothing, LINGER);
    $("#cluster").scrollTop = 0;
  }
  if (store.view === "clusters") load();
}

function load() {
  if (current().gone) return ask(Promise.resolve(), () => drawNothing());
  const request = get(`clusters/${store.selected}`, { listed: listing });
  ask(request, drawEvidence, (error) => drawNothing(error.message));
}

function drawNothing(reason = "") {
  clearTimeout(clearing);
  clusterQueries.show([], reason);
  for (const list of document.querySelectorAll("#evidence aside ul")) list.replaceChildren();
}

function drawLater(count) {
  const { intent } = current();
  $("#later").hidden = !count;
  $("#later span").textContent =
    `${counted(count, "query has", "queries have")} joined since you decided.`;
  const verb = { none: "Mark them out of scope", "-": "Discard them" }[intent];
  label("decideLater", `${verb ?? `Add them to “${intent}”`} too`);
}

/** So that a need which has an intent does not get a second one. */
function drawLikely(intents) {
  const use = (name) =>
    button(h("span.clip", { dir: "auto", title: name }, name), () => writeName(name));
  $("#likely").replaceChildren(
    intents.length ? h("span.soft", {}, "Or:") : "",
    ...intents.map(use),
  );
}

function drawEvidence(detail) {
  clearTimeout(clearing);
  clusterQueries.show(detail.columns);
  drawFacts(detail.conversations);
  drawLater(detail.unreviewed);
  drawLikely(detail.likely.filter((name) => name !== current().name));
  label("everything", listing ? "Typical and borderline" : "All queries");
  $("#more").hidden = !listing || listing >= Math.min(current().queries, MOST);
  $("#terms").replaceChildren(...detail.top_terms.map((term) => h("li", { dir: "auto" }, term)));
  $("#sites").replaceChildren(
    ...detail.top_sites.map((site) => h("li.clip", { title: site }, site)),
  );
  $("#nearest").replaceChildren(...current().nearest.map((id) => clusterLink(id)));
}

on("selected", drawHead);
on("view", () => store.view === "clusters" && store.overview && load());
on("overview", () => {
  $("#intents").replaceChildren(...store.overview.intents.map((value) => h("option", { value })));
  drawHead();
});
on("elsewhere", () => {
  const { cluster, intent } = current();
  const now = { "-": "discarded", none: "marked out of scope" }[intent] ?? `named “${intent}”`;
  notice(`Cluster ${cluster} was ${intent ? now : "made undecided"} in another tab or command.`);
});
$("#more").onclick = () => {
  listing = Math.min(2 * listing, MOST);
  load();
};
