// Keys to commands. Someone who types a word outside a field has given no commands, so a letter
// that decides waits a moment to see whether another character follows.
import { commandFor } from "./commands.js";
import { $, composing } from "./dom.js";
import { dropDraft, startName } from "./name-field.js";
import { nameOther } from "./questions-view.js";
import { select, show, store } from "./store.js";

const PAUSE = 300; // milliseconds that end a word
let word = null; // the latest characters, and where the page stood before them
let held = []; // a deciding command that is waiting, once for each press
let timer;

export function endWord() {
  const commands = word?.cluster === store.selected ? held : []; // never on another cluster
  clearTimeout(timer);
  [word, held] = [null, []];
  for (const command of commands) command.run();
}

/** The characters were a word. On a cluster or a question it is the start of a name. */
function treatAsWord() {
  const { text, view, cluster } = word;
  held = [];
  word.ignored = !["clusters", "questions"].includes(view);
  if (word.ignored) return;
  endWord();
  if (view === "questions") return nameOther(text);
  select(cluster);
  show(view);
  startName(text);
}

function onCharacter(character, command) {
  word ??= { text: "", view: store.view, cluster: store.selected };
  word.text += character;
  clearTimeout(timer);
  timer = setTimeout(endWord, PAUSE);
  const isCommand = store.view === "questions" ? command?.decides : command;
  if (!isCommand || word.ignored || held.some((other) => other !== command)) return treatAsWord();
  if (command.decides) return held.push(command);
  command.run();
  if (command.repeats || $("dialog[open]")) word = null; // the person has moved on
}

function onKey(event) {
  if (!store.overview || composing(event) || event.altKey || $("dialog[open]")) return;
  if (["Shift", "CapsLock"].includes(event.key)) return;
  let key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.target.matches("input:not([type=checkbox]), select") && key !== "Escape") return;
  const chord = event.ctrlKey || event.metaKey;
  if (chord) key = key === "z" && !event.shiftKey ? "u" : "";
  const command = commandFor(key);
  if (event.repeat && !command?.repeats) return command && event.preventDefault();

  const continues = word && key.length === 1 && !command && (key !== " " || held.length);
  const inWord = !chord && (/^\p{L}$/u.test(key) || continues);
  if (!inWord) endWord();
  const pressesButton = [" ", "Enter"].includes(key) && event.target.matches("button, a");
  if (!inWord && (pressesButton || !command)) return;
  event.preventDefault();
  if (event.target === $("#name")) dropDraft();
  if (command) store.mouse = false;
  if (inWord) onCharacter(event.key, command);
  else command.run(key);
}

document.addEventListener("keydown", onKey);
addEventListener("pagehide", endWord);
