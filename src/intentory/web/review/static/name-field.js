// The selected cluster's name. What a person has typed stays until they accept it or press Esc.
import { sameName } from "./choices.js";
import { $, h } from "./dom.js";
import { current, on, remembered, store } from "./store.js";

const field = $("#name");
const drafts = remembered("drafts", {}); // by cluster: the text, and the version when it was begun
// Enter accepts a name only once the person has turned to it, so that a stray one accepts nothing.
let stage = "offered"; // then "ready", after Enter or a click, or "typed"

export const hasDraft = () => store.selected in drafts;
const isSetAside = ({ intent }) => ["none", "-"].includes(intent);

/** Put the cursor in the name, so that typing replaces a suggestion or goes on with a draft. */
export function editName(next = "ready") {
  stage = next;
  field.focus({ preventScroll: true });
  field.setSelectionRange(hasDraft() ? field.value.length : 0, field.value.length);
  hint();
}

/** The name in the field, and the version that it was decided on. */
export function takeName() {
  const seen = drafts[store.selected]?.seen;
  delete drafts[store.selected];
  return { text: field.value, seen };
}

export function dropDraft() {
  delete drafts[store.selected];
  fill();
}

export function writeName(name) {
  field.value = name;
  field.oninput();
  editName();
}

export function keepRefused(cluster, text) {
  drafts[cluster] = { text, seen: store.overview.version };
}

export function showRefusal(reason) {
  editName("offered");
  field.select();
  $("#name-hint").replaceChildren(h("span.error", {}, reason));
}

function fill(isAnother = false) {
  const text = drafts[store.selected]?.text ?? (isSetAside(current()) ? "" : current().name);
  if (field.value === text && !isAnother) return hint();
  field.value = text;
  stage = "offered";
  if (document.activeElement === field) editName("offered");
  else hint();
}

function advice() {
  const cluster = current();
  const typed = field.value.trim();
  const same = (name) => sameName(name, typed);
  const existing = store.overview.intents.find(same);
  const enter = stage === "offered" ? "Enter twice accepts it." : "Enter accepts it.";
  if (!typed) return isSetAside(cluster) ? "Type a name to make it an intent after all." : "";
  if (typed === cluster.intent) return "This is its name now. Type to give it another.";
  if (existing) return `The intent “${existing}” exists, and these queries would join it. ${enter}`;
  if (same("none")) return "Makes these queries examples of what is out of scope.";
  if (same("-")) return "Discards this cluster.";
  if (!hasDraft()) return `A suggested name: type to replace it. ${enter}`;
  const old = store.overview.intents.includes(cluster.name) && cluster.name;
  return old
    ? `A new intent for this cluster alone. To rename all of “${old}”, go to Intents.`
    : `A new intent. ${enter}`;
}

const hint = () => store.overview && ($("#name-hint").textContent = advice());

on("selected", () => fill(true));
on("overview", fill);
field.oninput = () => {
  if (!store.overview) return;
  drafts[store.selected] = { text: field.value, seen: drafts[store.selected]?.seen ?? store.seen };
  stage = "typed";
  hint();
};
field.onpointerdown = () => {
  stage = "ready";
  hint();
};
field.onkeydown = (event) => {
  // While a name is being typed, the arrows are for the list of intents that complete it.
  if (stage === "typed" && event.key.startsWith("Arrow")) event.stopPropagation();
  if (event.key !== "Enter" || !(stage === "offered" || event.repeat)) return;
  event.preventDefault();
  if (!event.repeat) editName();
};
