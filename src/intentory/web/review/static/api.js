// Talking to the server.
import { setOnline } from "./store.js";

export class Unreachable extends Error {}

async function call(path, query, options) {
  let response, text;
  try {
    response = await fetch(`api/${path}?${new URLSearchParams(query)}`, options);
    text = await response.text();
  } catch {
    setOnline(false);
    throw new Unreachable(); // the banner says so, and each view asks again when it is back
  }
  setOnline(true);
  const isJson = response.headers.get("Content-Type") === "application/json";
  const body = isJson ? JSON.parse(text) : {};
  if (response.ok) return body;
  const error = new Error(body.detail ?? `The server failed (${response.status}).`);
  throw Object.assign(error, { conflict: response.status === 409 });
}

export const get = (path, query = {}) => call(path, query);

export const post = (path, body, query = {}) =>
  call(path, query, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });

/** For a view that asks again and again: only the latest question's answer or error is used.
 * The element `busy` is marked so until then. */
export function latestOnly(busy) {
  let asked = 0;
  return (request, use, fail) => {
    const turn = ++asked;
    const ifLatest = (handle) => (result) => {
      if (turn !== asked) return;
      busy?.setAttribute("aria-busy", false);
      handle(result);
    };
    busy?.setAttribute("aria-busy", true);
    return request.then(ifLatest(use), ifLatest(fail));
  };
}
