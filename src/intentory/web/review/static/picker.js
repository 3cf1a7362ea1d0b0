// Choosing where a cluster or some queries go.
import { $, composing, dot, h, percent } from "./dom.js";
import { listed, store, titleOf } from "./store.js";

const SHOWN = 60;
const filter = $("#picker-filter");
let asked;
let options = [];
let place = 0;

/** Calls `done` with a cluster's id or, if `names` are allowed, with an intent's name. */
export function pick({ title, first = [], without = null, names = false }, done) {
  asked = { first, without, names, done };
  $("#picker-title").textContent = title;
  filter.value = "";
  filter.placeholder = names ? "Find a cluster, or name an intent" : "Find a cluster";
  $("#picker").showModal();
  draw();
}

function matching(typed) {
  const wanted = typed.toLowerCase();
  const has = (text) => text.toLowerCase().includes(wanted);
  const nearest = asked.first.map((id) => store.byId.get(id));
  const clusters = [...new Set([...nearest, ...listed()])].filter(
    (c) => c.cluster !== asked.without,
  );
  const exact = clusters.filter((c) =>
    [titleOf(c).toLowerCase(), String(c.cluster)].includes(wanted),
  );
  const byName = clusters.filter((c) => has(titleOf(c)));
  const offer = (c) => ({
    to: c.cluster,
    status: c.status,
    name: titleOf(c),
    note: c.example ?? "",
    share: c.share,
  });
  const byExample = clusters.filter(
    (c) => !byName.includes(c) && !exact.includes(c) && has(c.example ?? ""),
  );
  const found = [...new Set([...exact, ...byName])].slice(0, SHOWN).map(offer);
  const named = [];
  if (asked.names) {
    const intents = store.overview.intents.filter(
      (name) => !clusters.some((c) => titleOf(c) === name),
    );
    named.push(
      ...intents.map((name) => ({ to: name, status: "known", name, note: "An existing intent" })),
      { to: "none", status: "out_of_scope", name: "Out of scope", note: "Examples of none" },
      { to: "-", status: "discarded", name: "Discard", note: "Never trained on" },
    );
  }
  const fitting = named.filter((option) => has(option.name) || option.to === wanted);
  const isNew =
    asked.names && typed && !exact.length && !fitting.some((o) => o.to.toLowerCase() === wanted);
  const fresh = isNew ? [{ to: typed, status: "named", name: typed, note: "A new intent" }] : [];
  return [...found, ...fitting, ...fresh, ...byExample.slice(0, SHOWN).map(offer)];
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
    ...(options.length ? options.map(row) : [h("p.empty", {}, "No cluster matches.")]),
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
  else if (options.length) choose(options[place]);
};
