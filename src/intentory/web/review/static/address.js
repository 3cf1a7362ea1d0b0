// The page's place is in its address, so that reload, Back and a link all come to it.
import { $ } from "./dom.js";
import { on, select, show, store } from "./store.js";

const SETTLE = 100; // milliseconds; Safari refuses a flood of history entries
const searchBy = $("#search-form").elements.by;
let settling;

function address() {
  const questions = store.judging && "comparison";
  const about = { intents: store.intent, search: $("#search").value, questions }[store.view];
  const place = new URLSearchParams({ view: store.view, cluster: store.selected });
  if (about) place.set("about", about);
  if (store.view === "search") place.set("by", searchBy.value);
  if (store.view === "search" && store.finding) place.set("finding", JSON.stringify(store.finding));
  return `#${place}`;
}

function write() {
  const [was, now] = [location.hash, address()].map((hash) => new URLSearchParams(hash.slice(1)));
  const moved = was.has("view") && ["view", "cluster"].some((key) => was.get(key) !== now.get(key));
  history[moved ? "pushState" : "replaceState"](null, "", address());
}

function read() {
  const place = new URLSearchParams(location.hash.slice(1));
  const views = [...document.querySelectorAll("[data-view]")].map((tab) => tab.dataset.view);
  const view = views.includes(place.get("view")) ? place.get("view") : "clusters";
  if (view === "intents") store.intent = place.get("about");
  store.judging = view === "questions" && place.get("about") === "comparison";
  if (view === "search") $("#search").value = place.get("about") ?? "";
  store.finding = JSON.parse(place.get("finding"));
  searchBy.value = place.get("by") ?? searchBy.value;
  return { view, cluster: Number(place.get("cluster")) };
}

export function followAddress() {
  const start = read();
  store.selected = start.cluster;
  show(start.view);
  for (const event of ["view", "selected", "overview", "place"])
    on(event, () => {
      clearTimeout(settling);
      settling = setTimeout(() => store.overview && write(), SETTLE);
    });
  addEventListener("popstate", () => {
    const { view, cluster } = read();
    select(cluster);
    show(view);
    history.replaceState(null, "", address()); // its cluster may be gone
  });
}
