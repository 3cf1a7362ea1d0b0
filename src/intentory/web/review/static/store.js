// What the page knows, and the one way to change the workspace.
import { get, post } from "./api.js";
import { toast } from "./dom.js";

export const store = { overview: null, byId: new Map(), selected: null, view: "clusters" };

const events = new EventTarget();
/** Events: "overview", "selected" and "view". */
export const on = (name, listener) => events.addEventListener(name, () => listener());
const emit = (name) => events.dispatchEvent(new Event(name));

export const current = () => store.byId.get(store.selected);
export const titleOf = (cluster) =>
  ["known", "named"].includes(cluster.status)
    ? (cluster.intent ?? cluster.covered_by)
    : cluster.suggested_name;

/** The clusters as listed: unhandled traffic first, each group by traffic. */
export function groups() {
  const where = (...statuses) => store.overview.clusters.filter((c) => statuses.includes(c.status));
  return [
    ["New", where("open")],
    ["Decided", where("named", "out_of_scope", "discarded")],
    ["Already covered", where("known")],
  ];
}
export const listed = () => groups().flatMap(([, clusters]) => clusters);

export function select(id) {
  if (!store.byId.has(id)) return;
  store.selected = id;
  emit("selected");
}

export function show(view) {
  store.view = view;
  emit("view");
}

function take(overview) {
  store.overview = overview;
  store.byId = new Map(overview.clusters.map((cluster) => [cluster.cluster, cluster]));
  if (!current()) store.selected = listed()[0].cluster;
  emit("overview");
}

let queue = Promise.resolve();
let waiting = 0;

/** Send decisions in order. `body` may be a function, which is called when its turn comes. */
export function decide(path, body) {
  waiting += 1;
  const sent = queue.then(async () => {
    try {
      const answer = await post(path, typeof body === "function" ? body() : body);
      store.overview.history = answer.overview.history;
      toast(answer.summary);
      if (waiting === 1) take(answer.overview); // else the page is ahead of this answer
      return answer;
    } catch (error) {
      toast(error.message, true);
      await get("overview").then(take, () => {});
      throw error;
    } finally {
      waiting -= 1;
    }
  });
  queue = sent.catch(() => {});
  return sent;
}

export const whenSaved = () => queue;

/** Follow what other tabs, commands and runs do to the workspace. */
export async function refresh() {
  const known = store.overview;
  if (waiting) return;
  const fresh = await get("overview", { unless: known?.version ?? "" });
  if (fresh && !waiting && store.overview === known) take(fresh);
}
