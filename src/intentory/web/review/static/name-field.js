// The selected cluster's name. What a person has typed stays until they accept it or press Esc.
import { $, h } from "./dom.js";
import { current, on, store } from "./store.js";

const field = $("#name");
const drafts = new Map(); // by cluster: the text, and the version seen when it was begun
let offered = false; // the field took the focus by itself, so Enter does not accept yet

export const hasDraft = () => drafts.has(store.selected);

export function editName({ byItself = false } = {}) {
  field.focus();
  field.select();
  offered = byItself;
  hint();
}

/** Begin a name with letters that were typed outside the field. */
export function startName(text) {
  field.value = text;
  field.focus();
  remember();
}

/** The name in the field, and the version that it was decided on. */
export function takeName() {
  const draft = drafts.get(store.selected);
  drafts.delete(store.selected);
  return { text: field.value, seen: draft?.seen };
}

export function dropDraft() {
  drafts.delete(store.selected);
  fill();
}

export function keepRefused(cluster, text) {
  drafts.set(cluster, { text, seen: store.overview.version });
}

export function showRefusal(reason) {
  editName({ byItself: true });
  $("#name-hint").replaceChildren(h("span.error", {}, reason));
}

function remember() {
  const seen = drafts.get(store.selected)?.seen ?? store.overview.version;
  drafts.set(store.selected, { text: field.value, seen });
  offered = false;
  hint();
}

function fill() {
  const text = drafts.get(store.selected)?.text ?? current().name;
  if (field.value !== text) {
    field.value = text;
    if (document.activeElement === field) editName({ byItself: true });
  }
  hint();
}

function advice() {
  const cluster = current();
  const typed = field.value.trim();
  const same = (name) => name.toLowerCase() === typed.toLowerCase();
  const existing = store.overview.intents.find(same);
  const focused = document.activeElement === field;
  if (focused && offered) return "Type a name, or press Esc to use the keys.";
  if (typed === cluster.intent) return focused ? "This is its name now." : "Press Enter to rename.";
  if (cluster.intent && !focused && !hasDraft()) return "Press Enter to name it after all.";
  if (typed === cluster.covered_by)
    return "A known intent matches. Accept to train it on these queries too.";
  if (existing) return `Accepting adds these queries to the existing intent “${existing}”.`;
  if (same("none")) return "Makes these queries examples of what is out of scope.";
  if (same("-")) return "Discards this cluster.";
  if (!focused && !hasDraft()) return "A suggested name. Press Enter to write your own.";
  const old = store.overview.intents.includes(cluster.name) && cluster.name;
  return old
    ? `A new intent for this cluster alone. To rename all of “${old}”, go to Intents.`
    : "A new intent. Enter accepts it.";
}

const hint = () => store.overview && ($("#name-hint").textContent = advice());

on("selected", fill);
on("overview", fill);
field.oninput = remember;
field.onfocus = field.onblur = hint;
field.onpointerdown = () => {
  offered = false;
  hint();
};
field.onkeydown = (event) => {
  if (event.key !== "Enter" || !(offered || event.repeat)) return;
  event.preventDefault();
  editName();
};
