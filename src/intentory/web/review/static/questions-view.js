// Questions about single queries: those that teach the most, or those that judge a comparison.
// A few are fetched ahead, so that the next is there at once.
import { post } from "./api.js";
import { $, counted, failIn, h } from "./dom.js";
import { decide, waiting } from "./outbox.js";
import { pick } from "./picker.js";
import { conversations } from "./query-detail.js";
import { on, show, store, whileShown } from "./store.js";

const AHEAD = 3; // with fewer questions than this in hand, more are fetched
const WHY = {
  audit: "a check on traffic that looks settled",
  claimed: "a known intent claims it, though its cluster has another",
};
const asked = []; // the first is on show
const answered = []; // with the action of each, to ask again after an undo
let fetching = false;
let exhaustedAt = null; // the version of the workspace at which no more questions came
let viewChanges = 0; // so that a round that arrives after one is dropped
let drawn; // the question on show

const choices = ({ suggestion, alternatives }) => [suggestion, ...alternatives].filter(Boolean);

export function open({ toJudge = false } = {}) {
  store.judging = toJudge;
  show("questions");
}

export function answer(intent, question = asked[0]) {
  if (!question || question !== asked[0]) return;
  asked.shift();
  decide("answer", { text: question.text, intent }).then(
    ({ action }) => action && answered.push({ question, action }),
    () => {
      asked.splice(1, 0, question); // behind the one that is being read by now
      draw();
    },
  );
  draw();
}

export function choose(place) {
  const intent = asked[0] && choices(asked[0])[place];
  if (intent) answer(intent);
}

export function nameOther(typed = "") {
  const [question] = asked;
  if (!question) return;
  const title = `The intent of “${question.text.slice(0, 80)}”`;
  pick({ title, names: true, clusters: false, typed }, (intent) => answer(intent, question));
}

function choice(intent, place) {
  const onclick = () => {
    choose(place);
    $("#questions-view").focus();
  };
  const isNew = intent !== "none" && !store.overview.intents.includes(intent);
  return h(
    place || store.judging ? "button" : "button.primary",
    { onclick },
    h("kbd", { "aria-hidden": true }, place + 1),
    h("span.clip", { dir: "auto" }, intent === "none" ? "Out of scope" : intent),
    isNew && h("span.end.small", {}, "a new intent"),
  );
}

function draw() {
  const [question] = asked;
  if (asked.length < AHEAD) fetchMore();
  $("#question").setAttribute("aria-busy", !question && fetching);
  for (const button of $("#other-answers").children) button.disabled = !question;
  if (question && question === drawn) return;
  drawn = question;
  const without = fetching ? "Choosing questions…" : "There is nothing left to ask.";
  $("#question-text").textContent = question?.text ?? without;
  const facts = question?.count
    ? [`Asked ${counted(question.count, "time")}`, WHY[question.why]]
    : [];
  $("#question-facts").textContent = facts.filter(Boolean).join("  ·  ");
  const context = question && store.overview.has_conversations;
  $("#question-context").replaceChildren(context ? conversations(question.text, 1) : "");
  $("#answers").replaceChildren(...(question ? choices(question) : []).map(choice));
}

function drawProgress({ sample, left }) {
  $("#estimate").textContent = `${sample - left} of ${sample}`;
  $("#estimate-note").textContent = "The two models answer these differently. Say what is right.";
}

function drawEstimate({ estimate, answers }) {
  const [share, low, high] = estimate ?? [];
  const whole = (part) => `${Math.round(100 * part)}%`;
  $("#estimate").textContent = estimate ? whole(share) : "–";
  $("#estimate-note").textContent = estimate
    ? `of the traffic, by estimate: between ${whole(low)} and ${whole(high)}, after ` +
      `${counted(answers, "answer")}. Stop when it no longer rises.`
    : `${counted(answers, "answer")} so far: too few for an estimate.`;
}

async function fetchMore() {
  if (store.view !== "questions" || fetching || exhaustedAt === store.overview.version) return;
  fetching = true;
  const [version, begun] = [store.overview.version, viewChanges];
  const pending = [...asked, ...waiting().map(({ body }) => body)].map(({ text }) => text);
  try {
    const round = await post(store.judging ? "comparison/questions" : "questions", {
      pending: pending.filter(Boolean).slice(-100),
    });
    if (begun === viewChanges) {
      asked.push(...round.questions);
      (store.judging ? drawProgress : drawEstimate)(round);
      exhaustedAt = round.questions.length ? null : version;
    }
    fetching = false;
    draw();
  } catch (error) {
    fetching = false;
    $("#question").setAttribute("aria-busy", false);
    if (!asked.length) failIn("#question-text")(error);
  }
}

/** Questions in hand would go stale: another view may rename their intents, or train anew. */
function startAfresh() {
  if (store.view !== "questions") store.judging = false;
  viewChanges += 1;
  asked.length = answered.length = 0;
  exhaustedAt = null;
  $("#estimate").textContent = $("#estimate-note").textContent = "";
  $("#estimate-title").textContent = store.judging ? "Judged" : "Labelled correctly";
  $("#judged").hidden = !store.judging;
  $("#regrouping").hidden = store.judging;
}

function askAgainWhatWasUndone() {
  const latest = store.overview.history[0]?.id ?? 0;
  while (answered.at(-1)?.action > latest) asked.unshift(answered.pop().question);
}

on("view", startAfresh);
whileShown("questions", () => {
  askAgainWhatWasUndone();
  draw();
});
