// The log from above: what has changed, what fails, its groups, its subjects, and the gaps that no cluster shows.
import { get, latestOnly } from "./api.js";
import { $, counted, dot, failIn, failures, h, meter, number, percent } from "./dom.js";
import { openIntent } from "./intents-view.js";
import { openFinding } from "./search-view.js";
import { chooseGroup, openCluster, show, store, whileShown } from "./store.js";

const ask = latestOnly($("#findings-view"));

const card = (title, note, body) =>
  h("section.card", { "aria-label": title }, h("h2", {}, title), h("p.soft", {}, note), body);

/** A card of rows that lead somewhere. `describe` gives a row's name, detail and action, and
 * `size` is the field that its bar shows. */
function links(title, note, rows, describe, size = "share") {
  const largest = Math.max(...rows.map((row) => row[size])) || 1;
  const line = (row) => {
    const [name, detail, onclick] = describe(row);
    const link = h(
      "button.quiet",
      { onclick },
      h("b.clip", { dir: "auto" }, name),
      h("span.clip.soft.example", { dir: "auto" }, detail),
      meter(row[size] / largest),
      h("span.soft.number", {}, (size === "failed" ? number : percent)(row[size])),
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

function alerts(rows, otherwise) {
  const line = ({ badge, name, summary, examples, cluster }) =>
    h(
      "li",
      {},
      h(
        "button.quiet",
        { onclick: () => openCluster(cluster) },
        h("span.badge.open", {}, badge),
        h("span", {}, h("b", { dir: "auto" }, name), ` ${summary}.`),
        h("span.clip.soft.example", { dir: "auto" }, examples.join(" · ")),
      ),
    );
  const note = rows.length ? "What is new, growing or failing more, beyond chance." : otherwise;
  return note && card("Alerts", note, h("ul.links.alerts", {}, rows.map(line)));
}

function failing(title, note, rows) {
  const describe = ({ need, name, ...row }) => [
    name,
    failures(row),
    () => openFinding({ need, failed: true, title: `Failed in “${name}”` }),
  ];
  return links(title, note, rows, describe, "failed");
}

function draw({ cells, hidden, missed, subjects: crossed, ...found }) {
  const sample = ({ texts }) => texts.slice(0, 3).join(" · ");
  const { whole, groups } = store.overview;
  const cards = [
    alerts(found.alerts, found.no_alerts),
    failing(
      "Failing, with no intent",
      "No known intent handles these: they need one.",
      found.unhandled,
    ),
    failing(
      "Failing, with an intent",
      "A known intent handles these: look at its answer.",
      found.mishandled,
    ),
    links(
      "Groups",
      `The clusters in broad groups, by the share of all ${whole} that is undecided in each.`,
      groups,
      (row) => [
        row.group,
        `${percent(row.open)} of it undecided · holds ${row.names.slice(0, 6).join(", ")}`,
        () => openGroup(row.group),
      ],
      "uncovered",
    ),
    links(
      "Hidden gaps",
      "Requests in a covered cluster that its intent does not take.",
      hidden,
      (row) => [
        row.name,
        sample(row),
        () => openFinding({ need: row.need, title: `Not covered beside “${row.name}”` }),
      ],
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
