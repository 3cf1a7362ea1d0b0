// The decisions on clusters and queries. The page goes on at once, without waiting for the server.
import { clusterChoice, intentChoice } from "./choices.js";
import { focusCluster, step } from "./cluster-list.js";
import { clusterQueries } from "./cluster-view.js";
import { button, closeSheet, confirming, counted, h, notice, sheet, toast } from "./dom.js";
import { dropDraft, hasDraft, keepRefused, showRefusal, takeName } from "./name-field.js";
import { decide, waiting } from "./outbox.js";
import { pick } from "./picker.js";
import { current, isUndecided, listed, openCluster, select, store } from "./store.js";

const isWaiting = (cluster) => waiting().some(({ body }) => body.cluster === cluster.cluster);

/** Go to the next cluster that needs a decision. */
function advance() {
  const open = listed().filter(isUndecided);
  const place = open.indexOf(current());
  const next = [...open.slice(place), ...open.slice(0, place)].find((c) => !isWaiting(c));
  if (place < 0) step(1);
  else if (next) select(next.cluster);
  focusCluster();
}

export function accept() {
  const cluster = store.selected;
  const { text, seen } = takeName();
  if (!text.trim()) return showRefusal("Type a name first.");
  decide("name", { cluster, intent: text }, seen).catch((error) => {
    keepRefused(cluster, text);
    // Going back would send what the person is typing by now to the wrong cluster.
    if (store.selected !== cluster && (hasDraft() || waiting().length)) return;
    select(cluster);
    if (store.selected === cluster) showRefusal(error.message);
  });
  advance();
}

/** Discard, or mark out of scope: the chosen queries if there are any, else the cluster. */
export function setAside(intent) {
  if (clusterQueries.chosen.length) return place(clusterQueries, clusterQueries.chosen, intent);
  dropDraft();
  decide("name", { cluster: store.selected, intent });
  advance();
}

/** The queries that joined the cluster after its decision get the same one, whatever it was. */
export const decideLater = () =>
  decide("name", { cluster: store.selected, intent: current().intent });

export const reopen = () => decide("name", { cluster: store.selected, intent: null });

/** The other clusters, the nearest first. */
function others({ cluster, nearest }) {
  const all = [...nearest.map((id) => store.byId.get(id)), ...store.overview.clusters];
  return all.filter((other) => other.cluster !== cluster && other.status !== "discarded");
}

export function merge() {
  const { cluster, name } = current();
  const offer = { choices: others(current()).map(clusterChoice), markFirst: true };
  pick(`Merge “${name}” into…`, offer, (into) => {
    decide("merge", { cluster, into });
    if (store.byId.get(into)?.status === "open") select(into);
    else advance();
  });
}

export function split() {
  if (isWaiting(current())) return; // its parts have not been seen yet
  toast("Splitting…");
  decide("split", { cluster: store.selected });
}

export function leaveOut() {
  const { cluster, left_out: out, intent, covered_by: covering } = current();
  // An intent is left out as a whole, with the clusters that join it later.
  const label = intent ?? covering;
  const subjects = out
    ? store.overview.left_out.filter((subject) => subject === cluster || subject === label)
    : [store.overview.intents.includes(label) ? label : cluster];
  decide("coverage", { subjects, out: !out });
}

function decideOn(table, queries, path, body) {
  decide(path, { ...body, queries: queries.map((query) => query.key) }, table.seen).then(
    () => {
      table.finish(queries);
      if (store.view === "clusters" && document.activeElement === document.body) focusCluster();
    },
    () => table.lookAgain(),
  );
}

const place = (table, queries, to) => decideOn(table, queries, "move", { to });

function ifChosen(table, use) {
  const queries = table.chosen;
  if (!queries.length) return toast("Choose queries first.");
  const one = `“${queries[0].text.slice(0, 80)}”`;
  use(queries, queries.length === 1 ? one : counted(queries.length, "query", "queries"));
}

export const move = (table) =>
  ifChosen(table, (queries, what) => {
    const near = table === clusterQueries ? others(current()) : store.overview.clusters;
    const intentOf = (cluster) => cluster.intent ?? cluster.covered_by;
    const intents = [...near.map(intentOf).filter(Boolean), ...store.overview.intents, "none", "-"];
    const undecided = near.filter((cluster) => !intentOf(cluster));
    const choices = [...intents.map(intentChoice), ...undecided.map(clusterChoice)];
    pick(`Move ${what} to…`, { choices, mayBeNew: true }, (to) => place(table, queries, to));
  });

export const confirm = () =>
  ifChosen(clusterQueries, (queries) => place(clusterQueries, queries, queries[0].cluster));

const KINDS = {
  request: "A request",
  small_talk: "Small talk: hello, thanks, yes, no",
  answer: "An answer: a name, a number, an address",
  junk: "Junk",
};

/** Of the chosen queries; on a cluster with none chosen, of the cluster. */
export function setKind(table) {
  const ask = (queries, what) => {
    const cluster = store.selected;
    const choice = ([kind, label]) =>
      button(label, () => {
        closeSheet();
        decideOn(table, queries, "kind", { cluster, kind });
      });
    const note = h("p.soft", {}, "Only requests count in coverage. Answers are in no report.");
    sheet(`The kind of ${what}`, note, h("p.row.wrap", {}, Object.entries(KINDS).map(choice)));
  };
  if (table === clusterQueries && !table.chosen.length) ask([], `the cluster “${current().name}”`);
  else ifChosen(table, ask);
}

/** Without an `action`, the server undoes only what this tab decided. */
export function undo(action = null) {
  const goThere = ({ clusters }) =>
    store.view === "clusters" &&
    !hasDraft() &&
    select(clusters.find((cluster) => store.byId.has(cluster)));
  decide("undo", { action }).then(goThere, (error) => {
    const [latest] = store.overview.history;
    if (!error.conflict || !latest || action) return;
    notice("");
    const text = `You did not make the latest decision in this tab: ${latest.summary}.`;
    confirming("Undo it all the same?", text, "Undo it", () => undo(latest.id));
  });
}

export function open(table) {
  const query = table.focused ?? table.chosen[0];
  if (query) openCluster(query.cluster);
}
