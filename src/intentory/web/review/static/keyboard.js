// Keys. A character always types, and a command always needs Alt, so no word can decide anything.
import { clusterQueries } from "./cluster-view.js";
import { commandFor } from "./commands.js";
import { move } from "./decisions.js";
import { $, ALT, MAC } from "./dom.js";
import { editName } from "./name-field.js";
import { on, store } from "./store.js";

const FIELD = "input:not([type]), textarea";

/** What typing does in each view when no field has the cursor, and how to send it there. */
function typing() {
  const into = (field) => () => $(field).focus();
  if (store.view === "clusters" && clusterQueries.chosen.length)
    return ["moves the chosen queries", () => move(clusterQueries)];
  return {
    clusters: [$("#name").dataset.typing, editName],
    questions: [$("#answer").dataset.typing, into("#answer")],
    search: [$("#search").dataset.typing, into("#search")],
    train: [$("#sentence").dataset.typing, into("#sentence")],
  }[store.view];
}

function drawState() {
  const does = document.activeElement.dataset.typing ?? typing()?.[0] ?? "does nothing here";
  $("#typing").textContent = `Typing ${does}. Commands are ${ALT} and a letter.`;
}

/** "Alt+M" on any layout, or the name of a key such as "Enter". */
function commandKey({ key, code, altKey, ctrlKey, metaKey, shiftKey }) {
  if (metaKey || shiftKey) return null;
  if (!altKey && !ctrlKey) return key;
  // Option alone on a Mac, and Ctrl with Alt (AltGr) elsewhere, write accented letters.
  if (!altKey || ctrlKey !== MAC) return null;
  return `Alt+${/^[a-z]$/i.test(key) ? key.toUpperCase() : code.replace("Key", "")}`;
}

function onKey(event) {
  const { key, target } = event;
  if (!key || !store.overview || event.defaultPrevented || $("dialog[open]")) return;
  const command = commandFor(commandKey(event));
  const ownKey =
    (key === "Enter" && target.matches(`${FIELD}, button, a`)) ||
    (/^Arrow(Left|Right)/.test(key) && target.matches(FIELD)) ||
    (key.startsWith("Arrow") && target.matches("select, [type=radio]"));
  if (command && !ownKey) {
    event.preventDefault();
    if (!event.repeat || command.repeats) command.run();
  } else if (/^(\S|Dead)$/u.test(key) && !event.ctrlKey && !event.metaKey && !event.altKey) {
    if (!target.matches(FIELD)) typing()?.[1](); // the browser then writes it in the field
  }
}

// Keys that choose or finish a Chinese character are the input method's. No listener sees them.
addEventListener(
  "keydown",
  (event) => (event.isComposing || event.keyCode === 229) && event.stopPropagation(),
  true,
);
document.addEventListener("keydown", onKey);
for (const event of ["focusin", "change"]) document.addEventListener(event, drawState);
on("view", drawState);
