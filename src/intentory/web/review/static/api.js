// Talking to the server.

async function call(path, options) {
  let response;
  try {
    response = await fetch(`api/${path}`, options);
  } catch {
    throw new Error("The server does not answer. Start `intentory review` again to go on.");
  }
  const body = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(body.detail ?? `The server failed (${response.status}).`);
  return body;
}

export const get = (path, query = {}) => call(`${path}?${new URLSearchParams(query)}`);

export const post = (path, body) =>
  call(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });

/** For a view that asks again and again: only the latest question's answer or error is used. */
export function latestOnly() {
  let asked = 0;
  return (request, use, fail) => {
    const turn = ++asked;
    return request.then(
      (answer) => turn === asked && use(answer),
      (error) => turn === asked && fail(error),
    );
  };
}
