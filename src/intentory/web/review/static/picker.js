// Choosing where a cluster or some queries go.
import { $, composing, dot, h, percent } from "./dom.js";
import { store } from "./store.js";

const SHOWN = 60;
const filter = $("#picker-filter");
let asked;
let options = [];
let place = 0;

/** Calls `done` with a cluster's id or, if `names` are allowed, with an intent's name.
 * Without `clusters` only intents are offered, and with `existing` no new one. */
export function pick({ title, first = [], without = null, names = false, ...rest }, done) {
  asked = { first, without, names, clusters: true, ...rest, done };
  $("#picker-title").textContent = title;
  filter.value = asked.typed ?? "";
  filter.placeholder = asked.clusters ? "Find a cluster" : "Find an intent";
  if (names && !asked.existing) filter.placeholder += ", or type a new name";
  $("#picker").showModal();
  filter.setSelectionRange(filter.value.length, filter.value.length);
  draw();
}

function clusterOptions() {
  const nearest = asked.first.map((id) => store.byId.get(id));
  const clusters = [...new Set([...nearest, ...store.overview.clusters])].filter(
    (c) => c.cluster !== asked.without && c.status !== "discarded",
  );
  return clusters.map(({ cluster, status, name, example, share }) => ({
    to: cluster,
    status,
    name,
    share,
    note: `#${cluster} ${example ?? ""}`,
  }));
}

function intentOptions(clusters) {
  const listed = new Set([asked.without, ...clusters.map(({ name }) => name)]);
  const intents = store.overview.intents.filter((name) => !listed.has(name));
  const others = [
    { to: "none", status: "out_of_scope", name: "Out of scope", note: "Examples of none" },
    { to: "-", status: "discarded", name: "Discard", note: "Never trained on" },
  ];
  return [
    ...intents.map((name) => ({ to: name, status: "known", name, note: "An existing intent" })),
    ...(asked.existing ? [] : others),
  ];
}

/** The best match first. A name typed in full means an intent, be it a new one, before an
 * undecided cluster that only suggests it. */
function matching(typed) {
  const wanted = typed.toLowerCase();
  const is = (text) => String(text).toLowerCase() === wanted;
  const has = (text) => text.toLowerCase().includes(wanted);
  const clusters = asked.clusters ? clusterOptions() : [];
  const all = [...clusters, ...(asked.names ? intentOptions(clusters) : [])];
  const exact = all.filter(({ to, name }) => is(to) || is(name));
  const sure = exact.filter(({ to, status }) => is(to) || status !== "open");
  const mayBeNew = asked.names && !asked.existing && typed && !store.overview.intents.some(is);
  const fresh = { to: typed, status: "named", name: typed, note: "A new intent" };
  const added = mayBeNew && !sure.length ? [fresh] : [];
  const matches = all.filter(({ name }) => has(name));
  const byName = matches.filter(({ to }) => !["none", "-"].includes(to)).slice(0, SHOWN);
  const byNote = clusters.filter(({ note }) => has(note)).slice(0, SHOWN);
  const front = exact.length ? [...sure, ...added, ...exact] : [];
  return [...new Set([...front, ...byName, ...added, ...matches.slice(-2), ...byNote])];
}

function draw() {
  options = matching(filter.value.trim());
  const row = (option, index) =>
    h(
      "div.option",
      { id: `choice-${index}`, role: "option", onclick: () => choose(option) },
      dot(option.status),
      h("b.clip", { dir: "auto" }, option.name),
      h("span.clip.soft", { dir: "auto" }, option.note),
      option.share ? h("span.end.soft.small.number", {}, percent(option.share)) : null,
    );
  $("#picker-options").replaceChildren(
    ...(options.length ? options.map(row) : [h("p.empty", {}, "Nothing matches.")]),
  );
  mark(0);
}

function mark(wanted) {
  place = Math.max(0, Math.min(wanted, options.length - 1));
  options.forEach((_, index) =>
    $(`#choice-${index}`).setAttribute("aria-selected", index === place),
  );
  filter.setAttribute("aria-activedescendant", `choice-${place}`);
  $(`#choice-${place}`)?.scrollIntoView({ block: "nearest" });
}

function choose(option) {
  $("#picker").close();
  asked.done(option.to);
}

filter.oninput = draw;
filter.onkeydown = (event) => {
  const by = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
  if (by === undefined || composing(event)) return;
  event.preventDefault();
  event.stopPropagation();
  if (by) mark(place + by);
  else if (options.length && !event.repeat) choose(options[place]);
};
