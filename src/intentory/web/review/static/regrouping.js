// Forming the undecided clusters again, with what the decisions have taught.
import { get, post } from "./api.js";
import { $, failIn } from "./dom.js";
import { refresh, whenSaved } from "./outbox.js";

const fail = failIn("#regroup-state");

function follow({ running, doing, error }) {
  $("#regroup").disabled = running;
  if (error) return fail({ message: error });
  $("#regroup-state").textContent = running ? `${doing}…` : "The clusters are new.";
  if (running) setTimeout(() => get("regrouping").then(follow, fail), 400);
  else refresh();
}

$("#regroup").onclick = () => {
  whenSaved()
    .then(() => post("regrouping", {}))
    .then(follow, fail);
};
