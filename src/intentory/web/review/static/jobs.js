// Long work that a button starts: forming the clusters again, and a review by an LLM.
import { get, post } from "./api.js";
import { $, failIn, h } from "./dom.js";
import { refresh, whenSaved } from "./outbox.js";
import { emit, on, store } from "./store.js";

/** The card `#name` has a button and a status. It stays hidden unless the server offers the job. */
function connect(name, whenDone) {
  const [button, status] = [$(`#${name} button`), `#${name} [role=status]`];
  let polling;

  function follow({ running, doing, error, notes }) {
    $(`#${name}`).hidden = store.judging;
    if (button.disabled && !running) refresh().then(() => emit("reviewed"));
    button.disabled = running;
    const lines = running ? [`${doing}…`] : doing ? whenDone(notes) : [];
    $(status).replaceChildren(...lines.map((line) => h("p", {}, line)));
    if (error) failIn(status)({ message: error });
    clearTimeout(polling);
    if (running) polling = setTimeout(() => get(name).then(follow, fail), 400);
  }

  function fail(error) {
    button.disabled = false;
    failIn(status)(error);
  }

  button.onclick = () => {
    button.disabled = true;
    whenSaved().then(() => post(name, {}).then(follow, fail));
  };
  for (const event of ["view", "connection"])
    on(
      event,
      () => store.view === "questions" && get(name).then((job) => job && follow(job), fail),
    );
}

connect("regrouping", () => ["The clusters were formed again."]);
connect("llm", (notes) => notes);
