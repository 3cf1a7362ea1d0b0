// Questions about single queries: those that teach the most, or those that judge a comparison.
// A few are fetched ahead, so that the next is there at once.
import { get, post } from "./api.js";
import { Chooser, intentChoice, spoken } from "./choices.js";
import { $, counted, failIn, h, toast } from "./dom.js";
import { decide, takeUndoneQuestions, waiting, whenSaved } from "./outbox.js";
import { conversations } from "./query-detail.js";
import { on, remembered, show, store, whileShown } from "./store.js";

const AHEAD = 3; // with fewer questions than this in hand, more are fetched
const WHY = {
  model: "the LLM was unsure, or answered similar ones differently",
  audit: "a check on traffic that looks settled",
  claimed: "a known intent claims it, though its cluster has another",
};
const chooser = new Chooser($("#answer"), $("#answers"));
const kept = remembered("question", {}); // the question on show, and what is typed for it
const asked = []; // the first is on show; each has the version that it was `seen` in
let fetching = false;
let measuring = false;
let exhaustedAt = null; // the version of the workspace at which no more questions came
let viewChanges = 0; // so that a round that arrives after one is dropped
let drawn; // the question on show

export function open({ toJudge = false } = {}) {
  store.judging = toJudge;
  show("questions");
}

export function answer(intent) {
  if (!store.online) return toast("Nothing can be decided until the server is back.");
  const question = asked.shift();
  if (!question) return;
  decide("answer", { text: question.text, intent }, question.seen, question).catch(() => {
    asked.splice(1, 0, { ...question, seen: store.seen }); // behind the one being read by now
    draw();
  });
  draw();
}

/** Whether there was anything to drop. */
export function dropTyped() {
  const typed = chooser.field.value;
  offer("");
  return Boolean(typed);
}

/** The likely intents under their numbers, then all the others. */
function choices(question) {
  const { intents } = store.overview;
  const likely = [question.suggestion, ...question.alternatives].filter(Boolean);
  const numbered = (intent, key) => ({
    ...intentChoice(intent),
    key: intents.includes(key) ? null : key,
  });
  return [
    ...likely.map((intent, place) => numbered(intent, intent === "none" ? "0" : `${place + 1}`)),
    ...intents.map(intentChoice),
    numbered("none", "0"),
  ];
}

function offer(typed) {
  const [question] = asked;
  chooser.field.value = kept.typed = typed;
  const markFirst = Boolean(question?.suggestion);
  chooser.offer({
    choices: question ? choices(question) : [],
    markFirst,
    mayBeNew: true,
    done: answer,
  });
}

function draw() {
  const [question] = asked;
  if (asked.length < AHEAD) fetchMore();
  $("#question").setAttribute("aria-busy", !question && fetching);
  for (const button of $("#other-answers").children) button.disabled = !question;
  // The answer just saved may have made an intent.
  if (question && question === drawn) return chooser.update(choices(question));
  drawn = question;
  offer(question && question.text === kept.question?.text ? kept.typed : "");
  kept.question = question;
  const without = fetching ? "Choosing questions…" : "There is nothing left to ask.";
  $("#question-text").textContent = question?.text ?? without;
  const facts = question?.count
    ? [`Asked ${counted(question.count, "time")}`, WHY[question.why]]
    : [];
  $("#question-facts").textContent = facts.filter(Boolean).join("  ·  ");
  $("#question-context").replaceChildren(question ? conversations(question.text, 1) : "");
  $("#nearest-answered ul").replaceChildren();
  // What the new model has learnt from must not sway its judge.
  if (question && !store.judging) drawNearest(question);
}

async function drawNearest(question) {
  await whenSaved(); // the answer just given may be the nearest
  const nearest = await post("nearest", { text: question.text }).catch(() => []);
  const line = ({ text, intent }) =>
    h(
      "li",
      {},
      h("span.clip", { dir: "auto", title: text }, text),
      h("b.clip", {}, spoken(intent)),
    );
  if (question !== drawn) return;
  $("#nearest-answered").hidden = !nearest.length;
  $("#nearest-answered ul").replaceChildren(...nearest.map(line));
}

function judged({ sample, left }) {
  return [
    `${sample - left} of ${sample}`,
    "The two models answer these differently. Say what is right.",
  ];
}

function estimated(estimate) {
  const answers = counted(store.overview.answers, "answer");
  if (!estimate) return ["–", `${answers} so far: too few for an estimate.`];
  // Rounded down, as in the terminal.
  const [share, low, high] = ["share", "low", "high"].map(
    (key) => `${Math.floor(100 * estimate[key])}%`,
  );
  const range = `between ${low} and ${high}, after ${answers}`;
  return [
    share,
    `of the ${store.overview.whole}, by estimate: ${range}. Stop when it no longer rises.`,
  ];
}

/** One request at a time, and again if the workspace has changed meanwhile. */
async function measure() {
  if (measuring || store.view !== "questions") return;
  measuring = true;
  const [{ version }, begun] = [store.overview, viewChanges];
  const request = store.judging ? get("comparison").then(judged) : get("estimate").then(estimated);
  const [figure, note] = await request.catch((error) => ["", error.message]);
  measuring = false;
  if (begun === viewChanges)
    [$("#estimate").textContent, $("#estimate-note").textContent] = [figure, note];
  if (begun !== viewChanges || version !== store.overview.version) measure();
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
      const isNew = ({ text }) => !asked.some((question) => question.text === text);
      const { judging } = store;
      asked.push(...round.questions.filter(isNew).map((q) => ({ ...q, seen: version, judging })));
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
  const isReload = !store.overview && kept.question?.judging === store.judging;
  asked.splice(0, Infinity, ...(isReload ? [kept.question] : []));
  exhaustedAt = null;
  $("#estimate").textContent = $("#estimate-note").textContent = "";
  $("#estimate-title").textContent = store.judging ? "Judged" : "Labelled correctly";
  $("#judged").hidden = !store.judging;
  $("#nearest-answered").hidden = true;
}

chooser.field.addEventListener("input", () => (kept.typed = chooser.field.value));
on("view", startAfresh);
on("reviewed", () => {
  asked.splice(1); // the one that is being read stays
  draw();
});
whileShown("questions", () => {
  for (const question of takeUndoneQuestions())
    if (question.judging === store.judging) asked.unshift(question);
  draw();
  measure();
});
