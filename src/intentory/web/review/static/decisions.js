// The decisions. The page goes on to the next cluster at once, so that no key waits for the server.
import { focusList, step } from "./cluster-list.js";
import { refuseName } from "./cluster-view.js";
import { $, counted, toast } from "./dom.js";
import { pick } from "./picker.js";
import { current, decide, listed, select, show, store, titleOf } from "./store.js";

const alreadyShown = () => {}; // `decide` has told the person what went wrong

/** Go to the next cluster that needs a decision. */
function advance() {
  const decided = current();
  focusList();
  if (decided.status !== "open") return step(1);
  decided.sent = true;
  const open = listed().filter((cluster) => cluster.status === "open");
  const place = open.indexOf(decided);
  const next = [...open.slice(place), ...open.slice(0, place)].find((cluster) => !cluster.sent);
  if (next) select(next.cluster);
}

export function name(intent, typed = false) {
  const cluster = store.selected;
  decide("name", { cluster, intent }).catch((error) => {
    select(cluster);
    if (typed && store.selected === cluster) refuseName(intent, error.message);
  });
  if (intent !== null) advance();
}

export const accept = () => name($("#name").value, true);

export function merge() {
  const { cluster, nearest } = current();
  pick(
    { title: `Merge “${titleOf(current())}” into…`, first: nearest, without: cluster },
    (into) => {
      decide("merge", { cluster, into }).catch(() => select(cluster));
      if (store.byId.get(into)?.status === "open") select(into);
      else advance();
    },
  );
}

export function split() {
  toast("Splitting…");
  decide("split", { cluster: store.selected }).catch(alreadyShown);
}

export function leaveOut() {
  const { cluster, left_out: out, intent, covered_by: covering } = current();
  // An intent is left out as a whole, with the clusters that join it later.
  const label = intent ?? covering;
  const subjects = out
    ? store.overview.left_out.filter((subject) => subject === cluster || subject === label)
    : [store.overview.intents.includes(label) ? label : cluster];
  decide("coverage", { subjects, out: !out }).catch(alreadyShown);
}

function place(table, queries, to) {
  decide("move", { queries: queries.map((query) => query.key), to }).then(
    () => table.tickAll(false),
    alreadyShown,
  );
}

export function move(table) {
  const queries = table.chosen;
  if (!queries.length) return toast("Choose queries first: Q goes to them, and X ticks one.");
  const what =
    queries.length === 1
      ? `“${queries[0].text.slice(0, 80)}”`
      : counted(queries.length, "query", "queries");
  const from =
    store.view === "clusters" ? { first: current().nearest, without: store.selected } : {};
  pick({ title: `Move ${what} to…`, names: true, ...from }, (to) => place(table, queries, to));
}

export function confirm(table) {
  if (table.chosen.length) place(table, table.chosen, table.chosen[0].cluster);
}

export function undo() {
  // Naming the action keeps this tab from undoing one that it has not shown.
  decide("undo", () => ({ action: store.overview.history[0]?.id ?? 0 })).then((answer) => {
    if (document.activeElement !== $("#name")) select(answer.cluster);
  }, alreadyShown);
}

export function open(table) {
  const query = table.focused ?? table.chosen[0];
  if (!query) return;
  select(query.cluster);
  show("clusters");
}
