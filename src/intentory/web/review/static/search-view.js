// Finding queries in every cluster, by word or by meaning.
import { get, latestOnly } from "./api.js";
import { $, counted, h, number } from "./dom.js";
import { QueryTable } from "./query-table.js";
import { emit, look, on, show, store, whileShown } from "./store.js";

const PAGE = 100;
const MOST = 2000;
export const searchQueries = new QueryTable($("#search-queries"), { withClusters: true });
const form = $("#search-form");
const ask = latestOnly($("#search-queries"));
let listed = PAGE;
let pause;

/** List the queries behind a finding, until something is searched for. */
export function openFinding(finding) {
  store.finding = finding;
  $("#search").value = "";
  searchQueries.tickAll(false);
  show("search");
}

function note(text, by, { total, queries }) {
  const part = total > queries.length ? ` Here are the ${number(queries.length)} largest.` : "";
  if (store.finding) return `${store.finding.title}: ${counted(total, "query", "queries")}.${part}`;
  if (!text) return "Enter goes to the results. Shift+Enter switches between word and meaning.";
  if (by === "meaning")
    return `The closest of the ${number(total)} queries that have a sentence vector.`;
  return `${counted(total, "query has", "queries have")} these words.${part}`;
}

function search() {
  clearTimeout(pause);
  const text = $("#search").value.trim();
  const by = form.elements.by.value;
  if (text) $("#search-note").textContent = "Searching…";
  emit("place");
  const draw = (found) => {
    $("#search-note").textContent = note(text, by, found);
    $("#more-results").hidden = listed >= Math.min(found.total, MOST);
    const nothing = text
      ? "No query has these words."
      : "Find queries in every cluster, then move them where they belong.";
    searchQueries.show([["Query", found.queries]], nothing);
  };
  const fail = (error) => {
    $("#search-note").replaceChildren(h("span.error", {}, error.message));
    searchQueries.show([]);
  };
  if (store.finding) return ask(get("finding", { ...store.finding, listed }), draw, fail);
  const none = Promise.resolve({ queries: [], total: 0 });
  return ask(text ? get("search", { text, by, listed }) : none, draw, fail);
}

function searchSoon(event) {
  look();
  [store.finding, listed] = [null, PAGE];
  clearTimeout(pause);
  if (!event.isComposing) pause = setTimeout(search, 120); // pinyin is not yet a word
}

form.oninput = searchSoon;
form.addEventListener("compositionend", searchSoon);
$("#search").onkeydown = async (event) => {
  if (!["Enter", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  if (event.shiftKey)
    form.elements.by.value = form.elements.by.value === "words" ? "meaning" : "words";
  await search();
  if (!event.shiftKey) searchQueries.focus();
};
$("#more-results").onclick = () => {
  listed = Math.min(2 * listed, MOST);
  search();
};
on("view", () => store.view === "search" || (store.finding = null));
whileShown("search", search);
