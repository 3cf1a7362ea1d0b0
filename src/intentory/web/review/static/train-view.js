// Training a model, and trying sentences on it.
import { get, latestOnly, post } from "./api.js";
import { followComparison, isBeingJudged } from "./comparison.js";
import { $, confirming, counted, failIn, h, meter, percent } from "./dom.js";
import { whenSaved } from "./outbox.js";
import { store, whileShown } from "./store.js";

const askStatus = latestOnly();
const askModel = latestOnly($("#prediction"));
let polling;
let methodChosen = false; // by the person; until then it is the saved model's

function fail(error) {
  $("#progress").hidden = true;
  $("#train").disabled = false;
  failIn("#train-state")(error);
}

const follow = (request) => askStatus(request, draw, fail);

function sentenceFor(status) {
  if (status.running) return `${status.doing}…`;
  if (status.error) return h("span.error", {}, status.error);
  if (!status.intents) return `The model will be saved in ${status.path}.`;
  const size = counted(status.intents.length, "intent");
  const saved = `A ${status.method} model of ${size} is saved in ${status.path}.`;
  if (status.stale === null)
    return `${saved} It was not trained on this page, and may lack the latest decisions.`;
  return status.stale
    ? `${saved} The examples have changed since: train again to catch up.`
    : saved;
}

function draw(status) {
  const finished = !$("#progress").hidden && !status.running && !status.error;
  $("#progress").hidden = !status.running;
  if (status.fraction === null) $("#progress").removeAttribute("value");
  else $("#progress").value = status.fraction;
  $("#train").disabled = status.running;
  if (!methodChosen && ["hybrid", "fast"].includes(status.method))
    $("#method").value = status.method;
  $("#train-state").replaceChildren(sentenceFor(status));
  $("#train-notes").replaceChildren(...status.notes.map((note) => h("li", {}, note)));
  $("#model-intents").replaceChildren(
    ...(status.intents ?? []).map((name) => h("li", { dir: "auto" }, name)),
  );
  $("#sentence").disabled = !status.intents;
  $("#sentence").placeholder = status.intents ? "Type a sentence" : "Train a model first";
  $("#comparison").hidden = !status.intents || status.running;
  if (!$("#comparison").hidden) followComparison();
  clearTimeout(polling);
  if (status.running) polling = setTimeout(() => follow(get("training")), 250);
  if (finished) {
    predict();
    if (store.view === "train") $("#sentence").focus();
  }
}

/** The sentence with its entities marked. Offsets count characters, not UTF-16 units. */
function spans({ text, entities }) {
  const characters = [...text];
  const parts = [];
  let end = 0;
  for (const entity of entities) {
    if (entity.start < end) continue;
    const written = characters.slice(entity.start, entity.end).join("");
    const kind = [entity.type, entity.role, entity.group].filter(Boolean).join(" · ");
    const value = entity.value === written ? "" : ` = ${entity.value}`;
    const note = h("small", {}, `${kind}${value} ${percent(entity.confidence)}`);
    parts.push(characters.slice(end, entity.start).join(""), h("mark", {}, written, note));
    end = entity.end;
  }
  return h("p.spans", { dir: "auto" }, parts, characters.slice(end).join(""));
}

function predict() {
  const text = $("#sentence").value.trim();
  const row = ([intent, score]) =>
    h(
      "li",
      {},
      h("span.clip", {}, intent),
      meter(score),
      h("span.soft.number", {}, percent(score)),
    );
  const show = (answer) => {
    if (!answer) return $("#prediction").replaceChildren();
    const rejected = !answer.intents.length && h("span.soft", {}, " No intent is likely enough.");
    const verdict = h("p", {}, h("strong", {}, answer.intents.join(" + ") || "none"), rejected);
    const marked = answer.entities.length ? [spans(answer)] : [];
    $("#prediction").replaceChildren(verdict, ...marked, h("ul", {}, answer.ranking.map(row)));
  };
  askModel(text ? post("predict", { text }) : Promise.resolve(null), show, failIn("#prediction"));
}

function train() {
  $("#progress").hidden = false;
  follow(whenSaved().then(() => post("training", { method: $("#method").value })));
}

$("#train-form").onsubmit = (event) => {
  event.preventDefault();
  const text = "The gain shown is this model's. The next one needs a new sample to be judged.";
  if (isBeingJudged()) confirming("Train again?", text, "Train again", train);
  else train();
};
$("#method").onchange = () => (methodChosen = true);
$("#sentence").oninput = predict;
whileShown("train", () => {
  follow(get("training"));
  predict();
});
