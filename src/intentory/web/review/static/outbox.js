// The one way to change the workspace. Decisions go out in order, and wait here through a reload
// or a restart of the server until it has answered them.
import { get, post, Unreachable } from "./api.js";
import { notice, toast } from "./dom.js";
import { emit, setOnline, store, take } from "./store.js";

const RETRY = 1000; // milliseconds
const REMEMBERED = 200; // of this tab's own actions

const tab = JSON.parse(sessionStorage.tab ?? '{"waiting": [], "own": []}');
const keep = () => (sessionStorage.tab = JSON.stringify(tab));
let queue = Promise.resolve();

export const waiting = () => tab.waiting;
export const whenSaved = () => queue;

/** `seen` is the version of the workspace that the person decided on. */
export function decide(path, body, seen = store.overview.version) {
  const decision = { path, body, seen, token: crypto.randomUUID() };
  tab.waiting.push(decision);
  keep();
  notice("");
  return enqueue(decision);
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
    if (answer.action) tab.own = [...tab.own, answer.action].slice(-REMEMBERED);
  } catch (error) {
    notice(error.message);
    await get("overview").then(take, () => {});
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
      const answer = await post(path, body, query);
      setOnline(true);
      return answer;
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
      setOnline(false);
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
    setOnline(true);
  } catch (error) {
    if (error instanceof Unreachable) setOnline(false);
    else notice(error.message);
  }
}

tab.waiting.forEach(enqueue);
addEventListener("beforeunload", (event) => tab.waiting.length && event.preventDefault());
