// Keys to commands. Someone who types a word outside a field has given no commands, so a letter
// that decides waits a moment to see whether another follows.
import { commandFor } from "./commands.js";
import { $, composing } from "./dom.js";
import { dropDraft, startName } from "./name-field.js";
import { nameOther } from "./questions-view.js";
import { select, show, store } from "./store.js";

const PAUSE = 300; // milliseconds that end a word
let word = null; // the latest letters, and where the page stood before them
let held = null; // a deciding command that is waiting
let timer;

export function endWord() {
  const command = word?.cluster === store.selected ? held : null; // never on another cluster
  clearTimeout(timer);
  word = held = null;
  command?.run();
}

/** The letters were a word. On a cluster or a question it is the start of a name. */
function spell() {
  const { letters, view, cluster } = word;
  held = null;
  if (!["clusters", "questions"].includes(view)) return (word.ignored = true);
  endWord();
  if (view === "questions") return nameOther(letters);
  select(cluster);
  show(view);
  startName(letters);
}

function onLetter(letter, command) {
  if (held && held === command) endWord(); // the same key twice is two commands
  word ??= { letters: "", view: store.view, cluster: store.selected };
  word.letters += letter;
  clearTimeout(timer);
  timer = setTimeout(endWord, PAUSE);
  const naming = store.view === "questions" && !command?.decides;
  if (held || !command || naming || word.ignored) spell();
  else if (command.decides) held = command;
  else command.run();
  if (command?.repeats && !held && !word?.ignored) word = null; // the person has moved on
}

function onKey(event) {
  if (!store.overview || composing(event) || event.altKey || $("dialog[open]")) return;
  if (["Shift", "CapsLock"].includes(event.key)) return;
  let key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.target.matches("input:not([type=checkbox]), select") && key !== "Escape") return;
  const chord = event.ctrlKey || event.metaKey;
  if (chord) key = key === "z" && !event.shiftKey ? "u" : null;
  const command = commandFor(key);
  const isLetter = !chord && /^[\p{L}_]$/u.test(key);
  const pressesButton = [" ", "Enter"].includes(key) && event.target.matches("button, a");
  if (event.repeat && !command?.repeats) return command && event.preventDefault();
  if (!isLetter) endWord();
  if (pressesButton || !(command || isLetter)) return;
  event.preventDefault();
  if (event.target === $("#name")) dropDraft();
  if (isLetter && !command) return onLetter(event.key, command);
  store.mouse = false;
  if (isLetter) onLetter(event.key, command);
  else command.run(key);
}

document.addEventListener("keydown", onKey);
