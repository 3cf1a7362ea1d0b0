// The page's model against the known examples alone.
import { get, latestOnly, post } from "./api.js";
import { $, counted, failIn, h } from "./dom.js";
import { whenSaved } from "./outbox.js";
import { open } from "./questions-view.js";

const ask = latestOnly();
let polling;
let judged = 0;
let wantsGain = false;

export const isBeingJudged = () => judged > 0 && !$("#comparison").hidden;

export const followComparison = (request = whenSaved().then(() => get("comparison"))) =>
  ask(request, draw, failIn("#comparison-state"));

function outcomes(rows) {
  const row = (cells, tag) => h("tr", {}, ...cells.map((cell) => h(tag, {}, cell)));
  return h("table", {}, row(["", "Before", "Now"], "th"), ...rows.map((cells) => row(cells, "td")));
}

function draw({ running, doing, error, sentences, earlier = [], table, sample, left }) {
  judged = sample - left;
  const said = running ? [`${doing}…`] : (sentences ?? []).filter(Boolean);
  const before = earlier.length ? `The model before this one: ${earlier.join(" ")}` : "";
  $("#comparison-state").replaceChildren(
    ...said.map((sentence) => h("p", {}, sentence)),
    table ? outcomes(table) : h("div.soft", {}, before),
  );
  if (error) failIn("#comparison-state")({ message: error });
  $("#compare").hidden = Boolean(sentences);
  $("#compare").disabled = running;
  $("#comparison-report").hidden = !sentences;
  $("#judge").hidden = !left;
  $("#judge").textContent = `Judge ${counted(left ?? 0, "changed answer")}`;
  if (wantsGain) $("#comparison").scrollIntoView({ block: "nearest" });
  wantsGain = false;
  clearTimeout(polling);
  if (running) polling = setTimeout(() => followComparison(), 250);
}

$("#compare").onclick = () => followComparison(post("comparison", {}));
$("#judged").onclick = () => (wantsGain = true);
$("#judge").onclick = () => open({ toJudge: true });
