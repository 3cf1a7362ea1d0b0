// Queries that can be chosen, for a cluster and for a search alike.
import { spoken } from "./choices.js";
import { counted, dot, h, number } from "./dom.js";
import { showQuery } from "./query-detail.js";
import { store } from "./store.js";

const WHOLE = {
  "aria-label": "Read it whole",
  title: "Read it whole, in its conversation",
  tabindex: -1,
};

/** What sets a query apart from its cluster. */
function badge({ cluster, origin, intent, kind, covered_by: covering }) {
  const home = store.byId.get(cluster);
  if (!home) return null;
  const tag = (status, text) => h(`span.badge.clip.${status}`, {}, text);
  const said = { confirmed: "confirmed", model: "by the LLM" }[origin];
  const status = { none: "out_of_scope", "-": "discarded" }[intent] ?? "named";
  if (intent && intent !== (home.intent ?? home.covered_by))
    return tag(status, spoken(intent) + (origin === "model" ? `, ${said}` : ""));
  if (said) return tag(status, said);
  if (kind !== home.kind) return tag("junk", kind.replace("_", " "));
  return covering && covering !== home.covered_by && tag("known", covering);
}

export class QueryTable {
  #ticked = new Map(); // by key
  #shown = [];
  #tickedAt; // the version that was seen when the first was ticked

  constructor(card, { withClusters = false, onChoice = () => {} } = {}) {
    Object.assign(this, { card, withClusters, onChoice });
    card.addEventListener("focusin", () => this.#count());
    card.addEventListener(
      "focusout",
      (event) => card.contains(event.relatedTarget) || this.#count(null),
    );
    this.#count();
  }

  /** `columns` is a list of [title, queries]. Chosen queries that are not among them come first,
   * so that nothing is chosen out of sight, and the cursor stays on its query. */
  show(columns, whenEmpty = "") {
    const { focused } = this;
    const scrolled = this.card.querySelector("section")?.scrollTop ?? 0;
    const same = this.#shown[0]?.key === columns[0]?.[1][0]?.key;
    const keys = new Set(columns.flatMap(([, queries]) => queries.map((query) => query.key)));
    const [[title, first] = ["Ticked", []], ...others] = columns;
    columns = [[title, [...this.chosen.filter(({ key }) => !keys.has(key)), ...first]], ...others];
    columns = columns.filter(([, queries]) => queries.length);
    this.card.inert = false;
    this.#shown = columns.flatMap(([, queries]) => queries);
    const column = ([title, queries]) =>
      h(
        "section",
        { "aria-label": title },
        h("h2", {}, h("span", {}, title), h("span", {}, "Traffic")),
        queries.map((query) => this.#row(query)),
      );
    const content = columns.length ? columns.map(column) : [h("p.empty", {}, whenEmpty)];
    this.card.querySelector(".tables").replaceChildren(...content);
    if (same) content[0].scrollTop = scrolled;
    if (focused) this.focus(this.#shown.findIndex(({ key }) => key === focused.key));
    this.#count();
  }

  /** The rows are another cluster's by now: nothing more can be done with them. */
  release() {
    this.tickAll(false);
    if (this.hasFocus) document.activeElement.blur();
    this.card.inert = true;
  }

  /** They are decided: the cursor goes on, and they stay listed only if the view still has them. */
  finish(queries) {
    const keys = new Set(queries.map(({ key }) => key));
    const wereTicked = this.#ticked.size > 0;
    for (const key of keys) this.#ticked.delete(key);
    if (keys.has(this.focused?.key)) {
      const next = this.#shown.findIndex(({ key }, at) => at > this.#place() && !keys.has(key));
      // After ticks, the cursor alone would choose a query that the person has not.
      if (next < 0 || wereTicked) document.activeElement.blur();
      else this.focus(next);
    }
    this.#boxes().forEach((box, place) => (box.checked = this.#ticked.has(this.#shown[place].key)));
    this.#count();
  }

  /** The version of the workspace that the choice was made on. */
  get seen() {
    return this.#ticked.size ? this.#tickedAt : store.seen;
  }

  lookAgain() {
    this.#tickedAt = store.seen;
  }

  get hasFocus() {
    return this.#place() >= 0;
  }

  get focused() {
    return this.#shown[this.#place()];
  }

  /** The ticked queries, else the one in focus. */
  get chosen() {
    return this.#ticked.size ? [...this.#ticked.values()] : [this.focused].filter(Boolean);
  }

  focus(place = 0) {
    const boxes = this.#boxes();
    boxes[Math.max(0, Math.min(place, boxes.length - 1))]?.focus();
  }

  /** Enter the queries, or go across to the next column. */
  across() {
    const column = document.activeElement.closest(".tables > section")?.nextElementSibling;
    if (column) column.querySelector("input").focus();
    else this.focus();
  }

  step(by) {
    this.focus(this.hasFocus ? this.#place() + by : 0);
  }

  tickAll(ticked = this.#ticked.size < this.#shown.length) {
    this.#tickedAt = this.seen;
    this.#ticked = new Map(ticked ? this.#shown.map((query) => [query.key, query]) : []);
    for (const box of this.#boxes()) box.checked = ticked;
    this.#count();
  }

  #boxes() {
    return [...this.card.querySelectorAll(".query input")];
  }

  #place() {
    return this.#boxes().indexOf(document.activeElement);
  }

  #row(query) {
    const box = h("input", { type: "checkbox" });
    box.checked = this.#ticked.has(query.key);
    box.onchange = () => {
      this.#tickedAt = this.seen;
      if (box.checked) this.#ticked.set(query.key, query);
      else this.#ticked.delete(query.key);
      this.#count();
    };
    const home = this.withClusters && store.byId.get(query.cluster);
    return h(
      "label.query",
      { title: `Score ${query.score.toFixed(2)}` },
      box,
      h("span.text", { dir: "auto" }, query.text),
      badge(query),
      query.failed ? h("span.error.small.number", {}, `${number(query.failed)} failed`) : null,
      home ? h("span.home.soft.small", {}, dot(home.status), h("span.clip", {}, home.name)) : null,
      h("span.soft.small.number", {}, number(query.count)),
      h("button.quiet.whole", { ...WHOLE, onclick: () => showQuery(query) }, "•••"),
    );
  }

  #count(focused = this.focused) {
    const size = this.#ticked.size || (focused ? 1 : 0);
    const hint = this.#shown.length ? "Tick queries to decide on them alone" : "";
    this.card.querySelector(".chosen").textContent = size
      ? `${counted(size, "query", "queries")} chosen`
      : hint;
    this.onChoice(size);
    for (const button of this.card.querySelectorAll("footer button:not(.quiet)")) {
      button.disabled = !size;
    }
  }
}
