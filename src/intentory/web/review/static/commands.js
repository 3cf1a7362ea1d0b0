// Every command, once: its keys, its line in the help, and what its button does.
import { step } from "./cluster-list.js";
import { clusterQueries, toggleListing } from "./cluster-view.js";
import * as decisions from "./decisions.js";
import { h, sheet, toast } from "./dom.js";
import { editName } from "./name-field.js";
import { showQuery } from "./query-detail.js";
import * as questions from "./questions-view.js";
import { searchQueries } from "./search-view.js";
import { current, show, store } from "./store.js";

const table = () => (store.view === "search" ? searchQueries : clusterQueries);
const walk = (by) => (store.view === "search" || table().hasFocus ? table().step(by) : step(by));

const command = (keys, help, run) => ({ keys, help, run });
/** A command that saves something as soon as it is given. */
const decision = (keys, help, run) => ({
  ...command(keys, help, (key) => mayDecide() && run(key)),
  decides: true,
});

function mayDecide() {
  if (!store.online) return toast("Nothing can be decided until the server is back.");
  if (store.view === "clusters" && current().gone) return toast("Not saved: this cluster is gone.");
  return true;
}

/** The questions of a comparison have no suggestion for Enter to take. */
const suggested = (key) => (key === "Enter" && store.judging) || questions.choose(0);

const CLUSTER = {
  accept: decision(["a"], "Accept the name shown", decisions.accept),
  rename: command(["Enter"], "Write a name", () => editName()),
  merge: command(["m"], "Merge into another", () => mayDecide() && decisions.merge()),
  split: decision(["s"], "Split in two", decisions.split),
  outOfScope: decision(["o"], "Out of scope", () => decisions.setAside("none")),
  discard: decision(["d"], "Discard", () => decisions.setAside("-")),
  reopen: decision(["b"], "Take its decision back", decisions.reopen),
  leaveOut: decision(["l"], "Leave out of coverage", decisions.leaveOut),
  everything: command(["e"], "List all its queries", toggleListing),
  confirm: decision(["c"], "Confirm chosen queries", decisions.confirm),
};
const QUERIES = {
  queries: command(["q", "ArrowRight"], "Go to the queries", () => table().across()),
  tick: command(["x"], "Tick, and go on", () => table().tick()),
  tickAll: command(["*"], "Tick all, or none", () => table().tickAll()),
  move: command(["v"], "Move", () => mayDecide() && decisions.move(table())),
  kind: decision(["r"], "Request or not", () => decisions.setKind(table())),
  whole: command(["w"], "Read it whole", () => table().focused && showQuery(table().focused)),
  open: command(["g"], "Open a result's cluster", () => decisions.open(table())),
  next: { ...command(["j", "ArrowDown"], "Next cluster or query", () => walk(1)), repeats: true },
  previous: { ...command(["k", "ArrowUp"], "Previous", () => walk(-1)), repeats: true },
};
const QUESTIONS = {
  suggestion: decision(["1", "Enter"], "The suggestion", suggested),
  alternative: decision(["2", "3", "4", "5"], "An alternative", (key) => questions.choose(key - 1)),
  other: command(["6"], "Another intent: or just type", () => questions.nameOther()),
  none: decision(["0"], "Out of scope", () => questions.answer("none")),
  skip: decision([" ", "ArrowRight"], "Skip", () => questions.answer(null)),
};
const VIEWS = {
  questions: command([], "", () => questions.open()),
  intents: command([], "", () => show("intents")),
  findings: command([], "", () => show("findings")),
};
const ANYWHERE = {
  clusters: command(["Escape", "ArrowLeft"], "Back to the clusters", () => show("clusters")),
  search: command(["/"], "Search", () => show("search")),
  train: command(["t"], "Train and try", () => show("train")),
  undo: { ...command(["u"], "Undo", () => store.online && decisions.undo()), decides: true },
  history: command(["h"], "History", showHistory),
  help: command(["?"], "These keys", showKeys),
  theme: command(["i"], "Light or dark", switchTheme),
};

export const COMMANDS = { ...CLUSTER, ...QUERIES, ...QUESTIONS, ...VIEWS, ...ANYWHERE };
const IN_VIEW = { clusters: [CLUSTER, QUERIES], search: [QUERIES], questions: [QUESTIONS] };
const HELP = { "A cluster": CLUSTER, Queries: QUERIES, Questions: QUESTIONS, Anywhere: ANYWHERE };

export const commandFor = (key) =>
  [...(IN_VIEW[store.view] ?? []), ANYWHERE]
    .flatMap(Object.values)
    .find(({ keys }) => keys.includes(key));

const KEY_NAMES = {
  ArrowDown: "↓",
  ArrowUp: "↑",
  ArrowLeft: "←",
  ArrowRight: "→",
  Escape: "Esc",
  " ": "Space",
};
export const keycap = (key, attributes) =>
  h("kbd", attributes, KEY_NAMES[key] ?? (key.length > 1 ? key : key.toUpperCase()));

function showKeys() {
  const line = ({ keys, help }) => h("li", {}, help, h("span", {}, ...keys.map((k) => keycap(k))));
  const column = ([title, commands]) =>
    h("div", {}, h("h3", {}, title), h("ul", {}, Object.values(commands).map(line)));
  sheet("Keys", h("div.keys", {}, Object.entries(HELP).map(column)));
}

function showHistory() {
  const when = (at) =>
    new Date(`${at.replace(" ", "T")}Z`).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
  const lines = store.overview.history.map((a) =>
    h("li", {}, a.summary, h("span.soft.small.number", {}, when(a.at))),
  );
  sheet(
    "Latest decisions",
    lines.length ? h("ol.history", {}, lines) : h("p.empty", {}, "Nothing is decided yet."),
  );
}

function switchTheme() {
  const root = document.documentElement.dataset;
  const dark = root.theme
    ? root.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = localStorage.theme = dark ? "light" : "dark";
}
