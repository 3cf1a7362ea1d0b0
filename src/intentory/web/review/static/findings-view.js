// The log from above: its groups, its subjects, and the gaps that no cluster shows.
import { get, latestOnly } from "./api.js";
import { $, counted, dot, failIn, h, meter, number, percent } from "./dom.js";
import { openIntent } from "./intents-view.js";
import { openFinding } from "./search-view.js";
import { chooseGroup, show, store, whileShown } from "./store.js";

const ask = latestOnly($("#findings-view"));

const card = (title, note, body) =>
  h("section.card", { "aria-label": title }, h("h2", {}, title), h("p.soft", {}, note), body);

/** A card of rows that lead somewhere. `describe` gives a row's name, detail and action. */
function links(title, note, rows, describe) {
  const line = (row) => {
    const [name, detail, onclick] = describe(row);
    const link = h(
      "button.quiet",
      { onclick },
      h("b.clip", { dir: "auto" }, name),
      h("span.clip.soft.example", { dir: "auto" }, detail),
      meter(row.share / (rows[0].share || 1)),
      h("span.soft.number", {}, percent(row.share)),
    );
    return h("li", {}, link);
  };
  return rows.length && card(title, note, h("ul.links", {}, rows.map(line)));
}

function openGroup(group) {
  chooseGroup(group);
  show("clusters");
}

function subjects(needs) {
  const chip = ({ topic, traffic }) =>
    h("li", { dir: "auto" }, `${topic} `, h("span.soft", {}, number(traffic)));
  const pair = ({ status, name, share, subjects: count, topics }) => {
    const open = status === "open" ? " not covered" : "";
    const size = h("p.soft.small", {}, `${percent(share)}${open}, ${counted(count, "subject")}`);
    return [
      h("dt", {}, dot(status), ` ${name}`, size),
      h("dd", {}, h("ul.chips", {}, topics.map(chip))),
    ];
  };
  const note = "What each intent is asked about most, with its traffic.";
  return (
    needs.length &&
    card("Intents and their subjects", note, h("dl.subjects", {}, needs.flatMap(pair)))
  );
}

function draw({ cells, hidden, missed, subjects: crossed }) {
  const sample = ({ texts }) => texts.slice(0, 3).join(" · ");
  const { whole } = store.overview;
  const groups = store.overview.groups
    .map((row) => ({ ...row, share: row.uncovered, open: row.uncovered / row.share }))
    .sort((a, b) => b.share - a.share);
  const cards = [
    links(
      "Groups",
      `The clusters in broad groups, by the share of all ${whole} that is undecided in each.`,
      groups,
      (row) => [
        row.group,
        `${percent(row.open)} of it undecided · holds ${row.names.slice(0, 6).join(", ")}`,
        () => openGroup(row.group),
      ],
    ),
    links(
      "Hidden gaps",
      "Requests in a covered cluster that its intent does not take.",
      hidden,
      (row) => [row.name, sample(row), () => openFinding({ need: row.need, title: `Not covered beside “${row.name}”` })],
    ),
    links("Near misses", "Uncovered requests that a known intent nearly took.", missed, (row) => [
      row.name,
      sample(row),
      () => openIntent(row.name),
    ]),
    links(
      "The largest gaps by subject",
      "A subject and an intent that nothing covers.",
      cells,
      ({ need, topic, name }) => [
        topic,
        name,
        () => openFinding({ need, topic, title: `Not covered, about “${topic}”, in “${name}”` }),
      ],
    ),
    subjects(crossed),
  ].filter(Boolean);
  const nothing = h("p.empty", {}, "No gap hides outside the list of clusters.");
  $("#findings-view").replaceChildren(...(cards.length ? cards : [nothing]));
}

whileShown("findings", () => ask(get("findings"), draw, failIn("#findings-view")));
