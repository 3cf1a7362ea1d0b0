// Starts the page, switches its views and keeps it current.
import "./cluster-view.js"; // first, so that its request is under way while the list is drawn
import { followAddress } from "./address.js";
import { focusCluster } from "./cluster-list.js";
import "./coverage.js";
import { $, counted } from "./dom.js";
import "./findings-view.js";
import "./intents-view.js";
import "./jobs.js";
import "./keyboard.js";
import { refresh, waiting } from "./outbox.js";
import "./pointer.js";
import { on, store } from "./store.js";
import "./train-view.js";

const POLL = 2000; // milliseconds
const FOCUS = {
  clusters: focusCluster,
  questions: () => $("#answer").focus(),
  search: () => {
    $("#search").focus();
    $("#search").select();
  },
};

on("view", () => {
  for (const tab of document.querySelectorAll("[data-view]")) {
    const shown = tab.dataset.view === store.view;
    tab.setAttribute("aria-current", shown);
    $(`#${tab.dataset.view}-view`).hidden = !shown;
  }
  (FOCUS[store.view] ?? (() => $(`#${store.view}-view`).focus()))();
});
on("overview", () => {
  const { name, history } = store.overview;
  document.title = `${name} · intentory`;
  $("#workspace").textContent = name;
  $("[data-command=undo]").disabled = !history.length;
});
on("connection", () => {
  const unsaved = waiting().length;
  $("#offline").hidden = store.online;
  $("#offline span").textContent = unsaved
    ? `${counted(unsaved, "decision")} will be saved then.`
    : "";
});

if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
on("view", refresh);
followAddress();
setInterval(() => document.hidden || refresh(), POLL);
addEventListener("focus", refresh);
