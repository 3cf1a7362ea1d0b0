// What the page knows.

export const store = {
  overview: null,
  byId: new Map(),
  selected: null, // a cluster's id
  group: "", // the one group that is listed, if any
  intent: null, // chosen in the view of intents
  finding: null, // listed in the search view: `need`, `title`, and perhaps `topic` or `failed`
  judging: false, // whether the questions are a comparison's sample
  view: "clusters",
  online: true,
  seen: null, // the version of the workspace when the person turned to what is on show
};

const events = new EventTarget();
/** Events: "overview", "selected", "view", "place" (anything else that the address holds),
 * "connection", "elsewhere" when another tab or command decided the selected cluster, and
 * "reviewed" when a regrouping or an LLM's review has ended. */
export const on = (name, listener) => events.addEventListener(name, () => listener());
export const emit = (name) => events.dispatchEvent(new Event(name));

/** An object that outlasts a reload of this tab. */
export function remembered(name, initial) {
  const kept = JSON.parse(sessionStorage[name] ?? "null") ?? initial;
  addEventListener("pagehide", () => (sessionStorage[name] = JSON.stringify(kept)));
  return kept;
}

/** The person turns to something, as it is now. What others decide on it from here on, while it
 * is being read, is not overruled without a word. */
export const look = () => (store.seen = store.overview?.version);

/** Runs `draw` when the view comes up, and whenever the workspace changes under it. */
export function whileShown(view, draw) {
  for (const event of ["view", "overview"])
    on(event, () => store.view === view && store.overview && draw());
}

export const current = () => store.byId.get(store.selected);

/** The clusters as listed. A chosen group hides the others. */
export const listed = () =>
  store.overview.clusters.filter((cluster) => !store.group || cluster.group === store.group);
/** Whether naming it would add anything. */
export const isUndecided = ({ section, share }) =>
  ["new", "navigational", "mixed"].includes(section) && share > 0;

export function chooseGroup(group) {
  store.group = group;
  look();
  if (!listed().includes(current())) store.selected = listed()[0].cluster;
  emit("overview");
}

export function select(id) {
  if (!store.byId.has(id)) return;
  store.selected = id;
  look();
  if (store.group && current().group !== store.group) chooseGroup("");
  emit("selected");
}

export function show(view) {
  store.view = view;
  look();
  emit("view");
}

export function openCluster(id) {
  select(id);
  show("clusters");
}

/** `touched` are the clusters that this tab's own decision has just changed. */
export function take(overview, touched = []) {
  const before = current();
  const foreign = before && store.view === "clusters" && !touched.includes(before.cluster);
  store.overview = overview;
  store.seen ??= overview.version;
  store.byId = new Map(overview.clusters.map((cluster) => [cluster.cluster, cluster]));
  if (!overview.groups.some(({ group }) => group === store.group)) store.group = "";
  // A cluster that vanishes stays in view, so that keys meant for it reach no other.
  if (!current() && foreign) store.byId.set(before.cluster, { ...before, gone: true });
  if (!current()) store.selected = listed()[0].cluster;
  emit("overview");
  if (foreign && before.intent !== current().intent) emit("elsewhere");
}

export function setOnline(online) {
  if (store.online === online) return;
  store.online = online;
  emit("connection");
  if (online && store.overview) emit("overview"); // every view asks again for what it missed
}
