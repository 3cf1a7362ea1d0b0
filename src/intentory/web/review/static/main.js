// Starts the page, switches its views and keeps it current.
import "./cluster-view.js"; // first, so that its request is under way while the list is drawn
import { focusList } from "./cluster-list.js";
import { bindCommands } from "./commands.js";
import "./coverage.js";
import { $, toast } from "./dom.js";
import { on, refresh, show, store } from "./store.js";
import "./train-view.js";

const FOCUS = {
  clusters: focusList,
  search: () => ($("#search").focus(), $("#search").select()),
  train: () => $("#train").focus(),
};

on("view", () => {
  for (const tab of document.querySelectorAll("[data-view]")) {
    const shown = tab.dataset.view === store.view;
    tab.setAttribute("aria-current", shown);
    $(`#${tab.dataset.view}-view`).hidden = !shown;
  }
  FOCUS[store.view]();
});
on("overview", () => {
  const { name, history } = store.overview;
  document.title = `${name} · intentory`;
  $("#workspace").textContent = name;
  $("[data-command=undo]").disabled = !history.length;
  $("[data-command=undo]").title = history[0]?.summary ?? "";
});

if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
bindCommands();
show("clusters");
const follow = () => refresh().catch((error) => toast(error.message, true));
follow();
setInterval(() => document.hidden || follow(), 2000);
addEventListener("focus", follow);
