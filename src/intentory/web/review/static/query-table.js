// Queries that can be chosen, for a cluster and for a search alike.
import { counted, dot, h, number } from "./dom.js";
import { store, titleOf } from "./store.js";

export class QueryTable {
  #ticked = new Map(); // by key
  #shown = [];

  constructor(card, { withClusters = false } = {}) {
    Object.assign(this, { card, withClusters });
    card.addEventListener("focusin", () => this.#count());
    card.addEventListener(
      "focusout",
      (event) => card.contains(event.relatedTarget) || this.#count(null),
    );
    // Pressing a button must not take the focus from the query that it is meant for.
    card.querySelector("footer").onmousedown = (event) => event.preventDefault();
    this.#count();
  }

  /** `columns` is a list of [title, queries]. Ticks and the focus stay where they can. */
  show(columns, whenEmpty = "") {
    const place = this.#place();
    const scrolled = this.card.querySelector("section")?.scrollTop ?? 0;
    const same = this.#shown[0]?.key === columns[0]?.[1][0]?.key;
    columns = columns.filter(([, queries]) => queries.length);
    this.#shown = columns.flatMap(([, queries]) => queries);
    this.#ticked = new Map(
      this.#shown.filter((q) => this.#ticked.has(q.key)).map((q) => [q.key, q]),
    );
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
    if (place >= 0) this.focus(place);
    this.#count();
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

  tick() {
    if (!this.hasFocus) return;
    document.activeElement.click();
    this.step(1);
  }

  tickAll(ticked = this.#ticked.size < this.#shown.length) {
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
      query.origin === "confirmed" && h("span.badge.named", {}, "confirmed"),
      home
        ? h("span.home.soft.small", {}, dot(home.status), h("span.clip", {}, titleOf(home)))
        : null,
      h("span.soft.small.number", {}, number(query.count)),
    );
  }

  #count(focused = this.focused) {
    const size = this.#ticked.size;
    const hint = focused ? "X ticks several" : this.#shown.length ? "Tick queries, or press Q" : "";
    this.card.querySelector(".chosen").textContent = size
      ? `${counted(size, "query", "queries")} chosen`
      : hint;
    for (const button of this.card.querySelectorAll("footer button:not(.quiet)")) {
      button.disabled = !size && !focused;
    }
  }
}
