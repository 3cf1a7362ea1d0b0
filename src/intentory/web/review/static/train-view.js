// Training a model, and trying sentences on it.
import { get, latestOnly, post } from "./api.js";
import { $, counted, h, meter, percent } from "./dom.js";
import { on, store, whenSaved } from "./store.js";

const askStatus = latestOnly();
const askModel = latestOnly();
let polling;

const failIn = (selector) => (error) =>
  $(selector).replaceChildren(h("span.error", {}, error.message));
const follow = (request) => askStatus(request, draw, failIn("#train-state"));

function sentenceFor(status) {
  if (status.running) return `${status.doing}…`;
  if (status.error) return h("span.error", {}, status.error);
  if (!status.intents) return `The model will be saved in ${status.path}.`;
  const stale = status.version && status.version !== store.overview.version;
  const saved = `A model of ${counted(status.intents.length, "intent")} is saved in ${status.path}.`;
  return stale ? `${saved} The workspace has changed since: train again to catch up.` : saved;
}

function draw(status) {
  const finished = !$("#progress").hidden && !status.running && !status.error;
  $("#progress").hidden = !status.running;
  if (status.fraction === null) $("#progress").removeAttribute("value");
  else $("#progress").value = status.fraction;
  $("#train").disabled = status.running;
  $("#train-state").replaceChildren(sentenceFor(status));
  $("#train-notes").replaceChildren(...status.notes.map((note) => h("li", {}, note)));
  $("#model-intents").replaceChildren(
    ...(status.intents ?? []).map((name) => h("li", { dir: "auto" }, name)),
  );
  $("#sentence").disabled = !status.intents;
  $("#sentence").placeholder = status.intents ? "Type a sentence" : "Train a model first";
  clearTimeout(polling);
  if (status.running) polling = setTimeout(() => follow(get("training")), 250);
  if (finished) {
    predict();
    if (store.view === "train") $("#sentence").focus();
  }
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
    $("#prediction").replaceChildren(verdict, h("ul", {}, answer.ranking.map(row)));
  };
  askModel(text ? post("predict", { text }) : Promise.resolve(null), show, failIn("#prediction"));
}

$("#train-form").onsubmit = (event) => {
  event.preventDefault();
  $("#progress").hidden = false;
  follow(whenSaved().then(() => post("training", { method: $("#method").value })));
};
$("#sentence").oninput = predict;
for (const event of ["view", "overview"])
  on(event, () => store.view === "train" && follow(get("training")));
