// Finding queries in every cluster, by word or by meaning.
import { get, latestOnly } from "./api.js";
import { $, counted, h, number } from "./dom.js";
import { QueryTable } from "./query-table.js";
import { emit, look, whileShown } from "./store.js";

export const searchQueries = new QueryTable($("#search-queries"), { withClusters: true });
const form = $("#search-form");
const ask = latestOnly($("#search-queries"));
let pause;

function search() {
  clearTimeout(pause);
  const text = $("#search").value.trim();
  const by = form.elements.by.value;
  if (text) $("#search-note").textContent = "Searching…";
  emit("place");
  const draw = (found) => {
    const note = {
      words:
        `${counted(found.total, "query has", "queries have")} these words` +
        (found.total > found.queries.length
          ? `. Here are the ${number(found.queries.length)} with the most traffic.`
          : "."),
      meaning: `The closest of the ${number(found.total)} queries that have a sentence vector.`,
    };
    $("#search-note").textContent = text
      ? note[by]
      : "Enter goes to the results. Shift+Enter switches between word and meaning.";
    const nothing = text
      ? "No query has these words."
      : "Find queries in every cluster, then move them where they belong.";
    searchQueries.show([["Query", found.queries]], nothing);
  };
  const fail = (error) => {
    $("#search-note").replaceChildren(h("span.error", {}, error.message));
    searchQueries.show([]);
  };
  return ask(
    text ? get("search", { text, by }) : Promise.resolve({ queries: [], total: 0 }),
    draw,
    fail,
  );
}

function searchSoon(event) {
  look();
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
whileShown("search", search);
