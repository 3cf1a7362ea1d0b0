// One query: its whole text, what is known of it, and conversations that it came in.
import { post } from "./api.js";
import { counted, h, percent, sheet } from "./dom.js";

function facts({
  kind,
  topic,
  covered_by: covering,
  guess,
  guess_confidence: confidence,
  score,
  failed,
}) {
  return [
    `Kind: ${kind.replace("_", " ")}`,
    failed && `failed ${counted(failed, "time")}`,
    topic && `subject: ${topic}`,
    covering && `covered by ${covering}`,
    !covering && guess && `not covered; nearest is ${guess}, at ${percent(confidence ?? 0)}`,
    `score in its cluster ${score.toFixed(2)}`,
  ];
}

const turn = ({ text, asked }) =>
  h(asked ? "li.asked-turn" : "li", { dir: "auto" }, text ?? "(an answer)");

/** An element that fills with the user's turns around `text`, if the log has conversations. */
export function conversations(text, most = Infinity) {
  const holder = h("div.conversations");
  const draw = (found) => {
    const told = found.filter((turns) => turns.length > 1).slice(0, most);
    if (told.length) holder.append(h("p.soft.small", {}, "The user's turns around it"));
    holder.append(...told.map((turns) => h("ol", {}, turns.map(turn))));
    holder.querySelector(".asked-turn")?.scrollIntoView({ block: "nearest" });
  };
  post("conversations", { text }).then(draw, (error) => holder.append(error.message));
  return holder;
}

export function showQuery(query) {
  sheet(
    `Asked ${counted(query.count, "time")}`,
    h("p.whole", { dir: "auto" }, query.text),
    h("p.soft.small", {}, facts(query).filter(Boolean).join("  ·  ")),
    conversations(query.text),
  );
}
