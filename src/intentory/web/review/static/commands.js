// Every command, once: its keys, its line in the help, and what its button does.
import { focusList, step } from "./cluster-list.js";
import { clusterQueries, editName, resetName, toggleListing } from "./cluster-view.js";
import * as decisions from "./decisions.js";
import { $, composing, h } from "./dom.js";
import { searchQueries } from "./search-view.js";
import { show, store } from "./store.js";

const table = () => (store.view === "search" ? searchQueries : clusterQueries);
const walk = (by) => (store.view === "search" || table().hasFocus ? table().step(by) : step(by));
const command = (keys, help, run) => ({ keys, help, run });

const CLUSTER = {
  accept: command(["a"], "Accept the name shown", decisions.accept),
  rename: command(["Enter", "n"], "Write a name", () => editName()),
  merge: command(["m"], "Merge into another", decisions.merge),
  split: command(["s"], "Split in two", decisions.split),
  outOfScope: command(["o"], "Out of scope", () => decisions.name("none")),
  discard: command(["d"], "Discard", () => decisions.name("-")),
  reopen: command(["b"], "Take its decision back", () => decisions.name(null)),
  leaveOut: command(["l"], "Leave out of coverage", decisions.leaveOut),
  everything: command(["e"], "List all its queries", toggleListing),
};
const QUERIES = {
  queries: command(["q", "ArrowRight"], "Go to the queries", () => table().across()),
  tick: command(["x"], "Tick, and go on", () => table().tick()),
  tickAll: command(["*"], "Tick all, or none", () => table().tickAll()),
  move: command(["v"], "Move", () => decisions.move(table())),
  confirm: command(
    ["c"],
    "Confirm where they are",
    () => store.view === "clusters" && decisions.confirm(table()),
  ),
  open: command(["g"], "Open a result's cluster", () => decisions.open(table())),
  next: command(["j", "ArrowDown"], "Next cluster or query", () => walk(1)),
  previous: command(["k", "ArrowUp"], "Previous", () => walk(-1)),
};
const ANYWHERE = {
  clusters: command(["Escape", "ArrowLeft"], "Back to the clusters", () => show("clusters")),
  search: command(["/"], "Search", () => show("search")),
  train: command(["t"], "Train and try", () => show("train")),
  undo: command(["u"], "Undo", decisions.undo),
  history: command(["h"], "History", showHistory),
  help: command(["?"], "These keys", showKeys),
  theme: command(["i"], "Light or dark", switchTheme),
};
const IN_VIEW = {
  clusters: [CLUSTER, QUERIES, ANYWHERE],
  search: [QUERIES, ANYWHERE],
  train: [ANYWHERE],
};
const KEY_NAMES = {
  ArrowDown: "↓",
  ArrowUp: "↑",
  ArrowLeft: "←",
  ArrowRight: "→",
  Escape: "Esc",
  Enter: "Enter",
};
const keycap = (key, attributes) => h("kbd", attributes, KEY_NAMES[key] ?? key.toUpperCase());

function sheet(title, body) {
  $("#sheet-title").textContent = title;
  $("#sheet-body").replaceChildren(body);
  $("#sheet").showModal();
}

function showKeys() {
  const line = ({ keys, help }) =>
    h(
      "li",
      {},
      help,
      h(
        "span",
        {},
        keys.map((key) => keycap(key)),
      ),
    );
  const column = ([title, commands]) =>
    h("div", {}, h("h3", {}, title), h("ul", {}, Object.values(commands).map(line)));
  sheet(
    "Keys",
    h(
      "div.keys",
      {},
      Object.entries({ "A cluster": CLUSTER, Queries: QUERIES, Anywhere: ANYWHERE }).map(column),
    ),
  );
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

function onKey(event) {
  if (!store.overview || composing(event) || event.altKey || $("dialog[open]")) return;
  let key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.target.matches("input:not([type=checkbox]), select") && key !== "Escape") return;
  if (event.ctrlKey || event.metaKey) key = key === "z" && !event.shiftKey ? "u" : null;
  if (key === "Enter" && event.target.matches("button, a")) return;
  const found = IN_VIEW[store.view].flatMap(Object.values).find(({ keys }) => keys.includes(key));
  if (!found) return;
  event.preventDefault();
  if (event.repeat && found !== QUERIES.next && found !== QUERIES.previous) return; // a held key decides once
  if (event.target === $("#name")) resetName();
  found.run();
}

export function bindCommands() {
  const all = { ...CLUSTER, ...QUERIES, ...ANYWHERE };
  for (const button of document.querySelectorAll("[data-command]")) {
    const { keys, run } = all[button.dataset.command];
    button.setAttribute("aria-keyshortcuts", keys[0]);
    if (!button.ariaLabel && keys[0] !== "Escape")
      button.append(keycap(keys[0], { "aria-hidden": true }));
    button.onclick = (event) => {
      // After a click, Enter should still mean what it does in the list.
      if (event.detail && document.activeElement === button) focusList();
      run();
    };
  }
  $("#name-form").onsubmit = (event) => {
    event.preventDefault();
    decisions.accept();
  };
  document.addEventListener("keydown", onKey);
}
