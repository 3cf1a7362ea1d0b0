// The dialog that asks where a cluster, an intent or some queries go.
import { Chooser } from "./choices.js";
import { $ } from "./dom.js";

const chooser = new Chooser($("#picker-filter"), $("#picker-options"));

export function pick(title, offer, done) {
  $("#picker-title").textContent = title;
  chooser.field.value = "";
  chooser.field.placeholder = offer.mayBeNew ? "Type an intent, new or not" : "Type to find one";
  $("#picker").showModal();
  const close = (to) => {
    $("#picker").close();
    done(to);
  };
  chooser.offer({ ...offer, done: close });
}
