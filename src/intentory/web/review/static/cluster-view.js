// The selected cluster: its name, and the evidence to judge it by.
import { get, latestOnly } from "./api.js";
import { $, counted, dot, h, number, percent, toast } from "./dom.js";
import { QueryTable } from "./query-table.js";
import { current, on, select, store, titleOf } from "./store.js";

export const clusterQueries = new QueryTable($("#cluster-queries"));
const PAGE = 100;
const MOST = 2000;
const ask = latestOnly();
let drawn = null; // the cluster whose name is in the field
let listing = 0; // how many of all its queries are listed; 0 for the typical and borderline

export function editName(text = $("#name").value) {
  $("#name").value = text;
  $("#name").focus();
  $("#name").select();
}

export function resetName() {
  $("#name").value = titleOf(current());
  hint();
}

export function refuseName(text, reason) {
  editName(text);
  $("#name-hint").replaceChildren(h("span.error", {}, reason));
}

export function toggleListing() {
  listing = listing ? 0 : PAGE;
  load();
}

function hint() {
  const cluster = current();
  const typed = $("#name").value.trim();
  const existing = store.overview.intents.find(
    (name) => name.toLowerCase() === typed.toLowerCase(),
  );
  let text = "A new intent. Enter accepts it.";
  if (document.activeElement !== $("#name")) {
    text =
      cluster.status === "open"
        ? "A suggested name. Press Enter to write your own."
        : "Press Enter to rename.";
    if (cluster.status === "open" && existing)
      text = `Accepting adds these queries to the existing intent “${existing}”.`;
    if (cluster.status === "known" && !cluster.intent)
      text = "A known intent matches. Accept to train it on these queries too.";
  } else if (typed === cluster.intent) text = "This is its name now.";
  else if (existing) text = `Adds these queries to the existing intent “${existing}”.`;
  else if (typed.toLowerCase() === "none")
    text = "Makes these queries examples of what is out of scope.";
  else if (typed === "-") text = "Discards this cluster.";
  $("#name-hint").textContent = text;
}

function drawHead() {
  const cluster = current();
  const { statuses, clusters, grew } = store.overview;
  const accepted = cluster.status === "known" && cluster.intent;
  $("#status").className = `badge ${cluster.status}`;
  $("#status").textContent = accepted ? "Covered, accepted" : statuses[cluster.status];
  $("#facts").textContent = [
    `Cluster ${cluster.cluster}`,
    cluster.left_out ? "left out of coverage" : `${percent(cluster.share)} of traffic`,
    `asked ${counted(cluster.traffic, "time")}`,
    counted(cluster.queries, "distinct query", "distinct queries"),
    cluster.cohesion !== null && `cohesion ${cluster.cohesion.toFixed(2)}`,
    grew && cluster.added > 0 && `+${number(cluster.added)} in the latest log`,
  ]
    .filter(Boolean)
    .join("  ·  ");
  $("[data-command=reopen]").hidden = !cluster.intent;
  $("[data-command=leaveOut]").firstChild.data = cluster.left_out
    ? "Count in coverage"
    : "Leave out of coverage";
  $("#all-done").hidden = clusters.some((each) => each.status === "open");
  if (drawn !== cluster.cluster) {
    listing = 0;
    clusterQueries.tickAll(false);
    $("#evidence").classList.add("loading");
  }
  if (drawn !== cluster.cluster || document.activeElement !== $("#name")) resetName();
  drawn = cluster.cluster;
  load();
}

function load() {
  const request = get(`clusters/${store.selected}`, { listed: listing });
  ask(request, drawEvidence, (error) => toast(error.message, true));
}

function drawEvidence(detail) {
  const columns = [
    ["Typical", detail.typical],
    ["Borderline", detail.borderline],
  ];
  clusterQueries.show(listing ? [["All queries, by traffic", detail.listed]] : columns);
  $("[data-command=everything]").firstChild.data = listing
    ? "Typical and borderline"
    : "All queries";
  $("#more").hidden = !listing || listing >= Math.min(current().queries, MOST);
  $("#terms").replaceChildren(...detail.top_terms.map((term) => h("li", { dir: "auto" }, term)));
  $("#sites").replaceChildren(
    ...detail.top_sites.map((site) => h("li.clip", { title: site }, site)),
  );
  // An intent may have several clusters, so the name alone does not tell them apart.
  const neighbour = (near) =>
    h(
      "li",
      {},
      h(
        "button.quiet",
        { title: near.example ?? "", onclick: () => select(near.cluster) },
        dot(near.status),
        h("span.clip", { dir: "auto" }, titleOf(near)),
        h("span.clip.soft.small.example", { dir: "auto" }, near.example ?? ""),
        h("span.soft.small.number", {}, `#${near.cluster}`),
      ),
    );
  $("#nearest").replaceChildren(...current().nearest.map((id) => neighbour(store.byId.get(id))));
  $("#evidence").classList.remove("loading");
}

on("selected", drawHead);
on("overview", () => {
  $("#intents").replaceChildren(...store.overview.intents.map((value) => h("option", { value })));
  drawHead();
});
for (const event of ["input", "focus", "blur"]) $("#name").addEventListener(event, hint);
$("#more").onclick = () => {
  listing = Math.min(2 * listing, MOST);
  load();
};
