// One query: its whole text, and what is known of it.
import { counted, h, percent, sheet } from "./dom.js";

function facts({ kind, topic, covered_by: covering, guess, guess_confidence: confidence, score }) {
  return [
    `Kind: ${kind.replace("_", " ")}`,
    topic && `subject: ${topic}`,
    covering && `covered by ${covering}`,
    !covering && guess && `not covered; nearest is ${guess}, at ${percent(confidence ?? 0)}`,
    `score in its cluster ${score.toFixed(2)}`,
  ];
}

export function showQuery(query) {
  sheet(
    `Asked ${counted(query.count, "time")}`,
    h("p.whole", { dir: "auto" }, query.text),
    h("p.soft.small", {}, facts(query).filter(Boolean).join("  ·  ")),
  );
}
