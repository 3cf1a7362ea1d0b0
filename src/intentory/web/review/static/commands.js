// Every command, once: its keys, its line in the help, and what its button does.
import { step } from "./cluster-list.js";
import { clusterQueries, toggleListing } from "./cluster-view.js";
import * as decisions from "./decisions.js";
import { ALT, h, keyName, sheet, toast } from "./dom.js";
import { stepIntents } from "./intents-view.js";
import { dropDraft, editName } from "./name-field.js";
import { showQuery } from "./query-detail.js";
import * as questions from "./questions-view.js";
import { searchQueries } from "./search-view.js";
import { current, show, store } from "./store.js";

const table = () => (store.view === "search" ? searchQueries : clusterQueries);

function walk(by) {
  if (store.view === "intents") stepIntents(by);
  else if (store.view === "search" || table().hasFocus) table().step(by);
  else step(by);
}

function back() {
  if (store.view === "questions" && questions.dropTyped()) return;
  if (store.view === "clusters" && clusterQueries.chosen.length) clusterQueries.tickAll(false);
  else if (store.view === "clusters") dropDraft();
  show("clusters");
}

const command = (key, help, run) => ({ key, help, run });
const decision = (key, help, run) => command(key, help, () => mayDecide() && run());

function mayDecide() {
  if (!store.online) return toast("Nothing can be decided until the server is back.");
  if (store.view === "clusters" && current().gone) return toast("Not saved: this cluster is gone.");
  return true;
}

const CLUSTER = {
  accept: decision("Alt+A", "Accept the name shown", decisions.accept),
  rename: command("Enter", "Go to the name; again, accept it", editName),
  merge: decision("Alt+M", "Merge into another", decisions.merge),
  split: decision("Alt+S", "Split in two", decisions.split),
  outOfScope: decision("Alt+O", "Out of scope", () => decisions.setAside("none")),
  discard: decision("Alt+X", "Discard", () => decisions.setAside("-")), // Alt+D is the address bar
  reopen: decision("Alt+B", "Take its decision back", decisions.reopen),
  leaveOut: decision("Alt+L", "Leave out of coverage", decisions.leaveOut),
  everything: command("Alt+E", "List all its queries", toggleListing),
  confirm: decision("Alt+C", "Confirm chosen queries", decisions.confirm),
};
const QUERIES = {
  queries: command("Alt+Q", "Go to the queries; Space ticks one", () => table().across()),
  across: command("ArrowRight", "The other column", () => table().across()),
  tickAll: command("Alt+Y", "Tick all, or none", () => table().tickAll()),
  move: decision("Alt+V", "Move", () => decisions.move(table())),
  kind: decision("Alt+R", "Request or not", () => decisions.setKind(table())),
  whole: command("Alt+W", "Read it whole", () => table().focused && showQuery(table().focused)),
  open: command("Alt+G", "Open a result's cluster", () => decisions.open(table())),
};
const LISTS = {
  next: { ...command("ArrowDown", "Next", () => walk(1)), repeats: true },
  previous: { ...command("ArrowUp", "Previous", () => walk(-1)), repeats: true },
};
const QUESTIONS = {
  none: decision("Alt+O", "Out of scope", () => questions.answer("none")),
  skip: decision("Alt+S", "Skip", () => questions.answer(null)),
};
const BUTTONS = {
  clusters: command(null, "", () => show("clusters")),
  questions: command(null, "", () => questions.open()),
  intents: command(null, "", () => show("intents")),
  findings: command(null, "", () => show("findings")),
  theme: command(null, "", switchTheme),
  decideLater: decision(null, "", decisions.decideLater),
};
const ANYWHERE = {
  back: command("Escape", "Drop what is typed or ticked; go back", back),
  search: command("Alt+F", "Search", () => show("search")),
  train: command("Alt+T", "Train and try", () => show("train")),
  undo: command("Alt+U", "Undo", () => store.online && decisions.undo()),
  history: command("Alt+H", "History", showHistory),
  help: command("Alt+K", "These keys", showKeys),
};

export const COMMANDS = { ...CLUSTER, ...QUERIES, ...QUESTIONS, ...BUTTONS, ...ANYWHERE };
const IN_VIEW = {
  clusters: [CLUSTER, QUERIES, LISTS],
  search: [QUERIES, LISTS],
  questions: [QUESTIONS],
  intents: [LISTS],
};
const HELP = {
  "A cluster": CLUSTER,
  Queries: QUERIES,
  Questions: [command("Enter", "Take the marked row. Type a name or a number, or use ↑ ↓")].concat(
    Object.values(QUESTIONS),
  ),
  Anywhere: { ...LISTS, ...ANYWHERE },
};

export const commandFor = (key) =>
  [...(IN_VIEW[store.view] ?? []), ANYWHERE]
    .flatMap(Object.values)
    .find((each) => each.key === key);

export const keycap = (key, attributes) => h("kbd", attributes, keyName(key));

function showKeys() {
  const line = ({ key, help }) => h("li", {}, help, h("span", {}, keycap(key)));
  const column = ([title, commands]) =>
    h("div", {}, h("h3", {}, title), h("ul", {}, Object.values(commands).map(line)));
  const rule = h("p.soft", {}, `Letters and digits always type. A command needs ${ALT}.`);
  sheet("Keys", rule, h("div.keys", {}, Object.entries(HELP).map(column)));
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
