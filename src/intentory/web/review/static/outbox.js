// The one way to change the workspace. Decisions go out in order, and wait here through a reload
// or a restart of the server until it has answered them.
import { get, post, Unreachable } from "./api.js";
import { notice, toast } from "./dom.js";
import { emit, look, store, take } from "./store.js";

const RETRY = 1000; // milliseconds
const REMEMBERED = 200; // of this tab's own actions

const tab = { waiting: [], own: [], answered: [], ...JSON.parse(sessionStorage.tab ?? "{}") };
const keep = () => (sessionStorage.tab = JSON.stringify(tab));
let queue = Promise.resolve();

export const waiting = () => tab.waiting;
export const whenSaved = () => queue;

/** `seen` is the version of the workspace that the person decided on. `question` is what the
 * decision answers, if anything. */
export function decide(path, body, seen = store.seen, question = null) {
  const decision = { path, body, seen, question, token: crypto.randomUUID() };
  tab.waiting.push(decision);
  keep();
  notice("");
  return enqueue(decision);
}

/** The questions whose answers were undone since this was last called, the earliest last. */
export function takeUndoneQuestions() {
  const latest = store.overview.history[0]?.id ?? 0;
  const undone = tab.answered.filter(({ action }) => action > latest);
  tab.answered = tab.answered.filter(({ action }) => action <= latest);
  keep();
  return undone.map(({ question }) => question).reverse();
}

function enqueue(decision) {
  const sent = queue.then(() => deliver(decision));
  queue = sent.catch(() => {});
  return sent;
}

async function deliver(decision) {
  let answer;
  try {
    answer = await untilAnswered(decision);
    const [{ action }, { question }] = [answer, decision];
    if (action) tab.own = [...tab.own, action].slice(-REMEMBERED);
    if (action && question)
      tab.answered = [...tab.answered, { action, question }].slice(-REMEMBERED);
  } catch (error) {
    notice(error.message);
    await get("overview").then(take, () => {});
    look(); // the person has been told, and may decide again
    throw error;
  } finally {
    tab.waiting.shift();
    keep();
  }
  toast(answer.summary);
  take(answer.overview, answer.clusters);
  return answer;
}

async function untilAnswered({ path, body, seen, token }) {
  const query = [["seen", seen], ["token", token], ...tab.own.map((id) => ["own", id])];
  for (;;) {
    try {
      return await post(path, body, query);
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
      emit("connection");
      await new Promise((resume) => setTimeout(resume, RETRY));
    }
  }
}

/** Follow what other tabs, commands and runs do to the workspace. */
export async function refresh() {
  const known = store.overview;
  if (known && tab.waiting.length) return;
  try {
    const fresh = await get("overview", { unless: known?.version ?? "" });
    if (fresh && store.overview === known) take(fresh);
  } catch (error) {
    if (error.message) notice(error.message);
  }
}

tab.waiting.forEach(enqueue);
addEventListener("beforeunload", (event) => tab.waiting.length && event.preventDefault());
