// A field over a list of intents or clusters. Enter takes the marked row, and the row that is
// marked by itself is only ever what was typed in full.
import { button, dot, h, percent } from "./dom.js";
import { store } from "./store.js";

const SHOWN = 200;
const SEPARATOR = "|"; // joins the intents of one query
const SET_ASIDE = {
  none: { status: "out_of_scope", name: "Out of scope", note: "An example of none" },
  "-": { status: "discarded", name: "Discard", note: "Never trained on" },
};

export const spoken = (label) =>
  Object.hasOwn(SET_ASIDE, label) ? SET_ASIDE[label].name : label.replaceAll(SEPARATOR, " + ");

export function intentChoice(to) {
  if (Object.hasOwn(SET_ASIDE, to)) return { to, ...SET_ASIDE[to] };
  const exists = to.split(SEPARATOR).every((name) => store.overview.intents.includes(name));
  const description = Object.entries(store.overview.descriptions).find(
    ([name]) => name === to,
  )?.[1];
  const [status, note] = exists ? ["named", description ?? ""] : ["open", "A new intent"];
  return { to, status, name: spoken(to), note, isIntent: true };
}

export function clusterChoice({ cluster, status, name, example, share }) {
  const called = Object.values(SET_ASIDE).find((each) => each.status === status)?.name ?? name;
  return { to: cluster, status, name: called, share, note: `#${cluster} ${example ?? ""}` };
}

const nameKey = (name) => String(name).toLowerCase().replaceAll("_", " ");
/** As on the server, case makes no difference, and `_` is a space. */
export const sameName = (one, other) => nameKey(one) === nameKey(other);

/** The choice that `typed` means in full. With `mayBeNew` that is never a mere suggested name. */
function meant(typed, choices, mayBeNew) {
  const is = (text) => sameName(text, typed);
  const labels = choices.filter(({ to }) => typeof to === "string");
  const clusters = choices.filter(({ to }) => typeof to === "number");
  const found =
    labels.find(({ to }) => to === typed) ??
    labels.find(({ to }) => is(to)) ??
    labels.find(({ name, key }) => is(name) || key === typed) ??
    clusters.find(({ to, name }) => is(`#${to}`) || (!mayBeNew && (is(to) || is(name))));
  // One Latin letter is the start of a name.
  return found ?? (mayBeNew && !/^\w$/.test(typed) ? intentChoice(typed) : null);
}

const distinct = (choices) =>
  choices.filter((choice, place) => choices.findIndex(({ to }) => to === choice.to) === place);

export class Chooser {
  #offer = { choices: [] };
  #rows = [];
  #place = -1;

  constructor(field, list) {
    Object.assign(this, { field, list });
    field.addEventListener("input", () => this.#draw());
    field.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /** `done` is given the `to` of a choice. With `markFirst`, Enter alone takes the first. With
   * `mayBeNew`, a new name and several intents are answers too. */
  offer({ choices, markFirst = false, mayBeNew = false, done }) {
    this.#offer = { choices: distinct(choices), markFirst, mayBeNew, done };
    this.#draw();
  }

  /** Other choices for the same question. What the person has marked stays marked. */
  update(choices) {
    const [marked, { scrollTop }] = [this.#rows[this.#place]?.to, this.list];
    this.offer({ ...this.#offer, choices });
    this.#mark(this.#rows.findIndex(({ to }) => to === marked));
    this.list.scrollTop = scrollTop;
  }

  /** The rows for what is in the field, and whether the first is marked. */
  #matches() {
    const { markFirst, mayBeNew } = this.#offer;
    const text = this.field.value;
    const parts = (mayBeNew ? text.split(SEPARATOR) : [text]).map((part) => part.trim());
    const typed = parts.pop();
    const held = parts.filter(Boolean);
    const fits = ({ to, isIntent }) => !held.length || (isIntent && !held.includes(to));
    const choices = this.#offer.choices.filter(fits);
    const has = (field) => (choice) => choice[field].toLowerCase().includes(typed.toLowerCase());
    const first = typed ? meant(typed, choices, mayBeNew) : null;
    const found = [first, ...choices.filter(has("name")), ...choices.filter(has("note"))];
    const rows = [...new Set(found)].filter(Boolean).slice(0, SHOWN);
    if (!held.length) return [rows, typed ? Boolean(first) : markFirst];
    const joined = (...names) => intentChoice([...held, ...names].join(SEPARATOR));
    const alone = typed ? [] : [joined()];
    return [[...alone, ...rows.map(({ to }) => joined(to))], !typed || Boolean(first)];
  }

  #draw() {
    const [rows, marked] = this.#matches();
    this.#rows = rows;
    const nothing = this.field.value ? [h("p.empty", {}, "Nothing matches.")] : [];
    const drawn = rows.map((choice, place) => this.#row(choice, place));
    this.list.replaceChildren(...(rows.length ? drawn : nothing));
    this.list.scrollTop = 0;
    this.#mark(marked ? 0 : -1);
  }

  #row(choice, place) {
    const addAnother = (event) => {
      event.stopPropagation();
      this.field.value = choice.to + SEPARATOR;
      this.field.focus();
      this.field.dispatchEvent(new Event("input"));
    };
    const another = button("+", addAnother, ".quiet");
    Object.assign(another, { title: "This and another intent", tabIndex: -1 });
    return h(
      "div.option",
      {
        id: `${this.list.id}-${place}`,
        role: "option",
        onclick: () => this.#offer.done(choice.to),
      },
      choice.key ? h("kbd", { "aria-hidden": true }, choice.key) : dot(choice.status),
      h("b.clip", { dir: "auto" }, choice.name),
      h("span.clip.soft", { dir: "auto" }, choice.note),
      choice.share ? h("span.soft.small.number", {}, percent(choice.share)) : null,
      this.#offer.mayBeNew && choice.isIntent && another,
    );
  }

  #mark(place) {
    this.#place = Math.min(place, this.#rows.length - 1);
    const rows = [...this.list.querySelectorAll(".option")];
    rows.forEach((row, index) => row.setAttribute("aria-selected", index === this.#place));
    this.field.setAttribute("aria-activedescendant", rows[this.#place]?.id ?? "");
    if (place > 0 || this.list.scrollTop) rows[this.#place]?.scrollIntoView({ block: "nearest" });
  }

  #onKey(event) {
    const by = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (by === undefined) return;
    event.preventDefault();
    if (by) this.#mark(Math.max(0, this.#place + by));
    else if (this.#place >= 0 && !event.repeat) this.#offer.done(this.#rows[this.#place].to);
  }
}
