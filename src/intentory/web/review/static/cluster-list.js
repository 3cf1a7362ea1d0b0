// The list of clusters on the left.
import { $, dot, h, meter, number, percent } from "./dom.js";
import { editName } from "./name-field.js";
import { chooseGroup, listed, on, openCluster, select, store } from "./store.js";

const list = $("#cluster-list");

/** The cursor waits in the name, where an input method works from the first key. On a touch
 * screen that would bring up the keyboard. */
export const focusCluster = () =>
  matchMedia("(pointer: coarse)").matches
    ? list.focus({ preventScroll: true })
    : editName("offered");

export function step(by) {
  const all = listed();
  const next = all[all.findIndex((cluster) => cluster.cluster === store.selected) + by];
  if (next) select(next.cluster);
}

/** An intent may have several clusters, so the name alone does not tell them apart. */
export function clusterLink(id, withName = true) {
  const { status, name, example } = store.byId.get(id);
  const link = h(
    "button.quiet",
    { title: example ?? "", onclick: () => openCluster(id) },
    dot(status),
    withName && h("span.clip", { dir: "auto" }, name),
    h("span.clip.soft.small.example", { dir: "auto" }, example),
    h("span.soft.small.number", {}, `#${id}`),
  );
  return h("li", {}, link);
}

function size({ left_out: out, share, traffic }) {
  if (share !== null) return percent(share);
  return out ? "left out" : number(traffic);
}

function option(cluster, largest) {
  const attributes = { id: `cluster-${cluster.cluster}`, role: "option", "aria-selected": false };
  return h(
    `div.option.${cluster.status}`,
    {
      ...attributes,
      title: `${cluster.name}: ${store.overview.statuses[cluster.status]}`,
      onclick: () => {
        select(cluster.cluster);
        focusCluster();
      },
    },
    dot(cluster.status),
    h("span.clip", { dir: "auto" }, cluster.name),
    cluster.novel && h("span.badge.open", {}, "new"),
    // Failed traffic orders the list, where the log has outcomes.
    cluster.failed
      ? h("span.error.small", {}, `${number(cluster.failed)} failed`)
      : cluster.share !== null && meter(cluster.share / largest),
    h("span.soft.small.number", {}, size(cluster)),
  );
}

function draw() {
  const largest = Math.max(...store.overview.clusters.map((cluster) => cluster.share ?? 0)) || 1;
  const section = ([title, clusters]) =>
    h(
      "div",
      { role: "group", "aria-label": title },
      h("h2", { "aria-hidden": true }, title, h("span", {}, number(clusters.length))),
      clusters.map((cluster) => option(cluster, largest)),
    );
  list.replaceChildren(
    ...Object.entries(store.overview.sections)
      .map(([name, title]) => [title, listed().filter((cluster) => cluster.section === name)])
      .filter(([, clusters]) => clusters.length)
      .map(section),
  );
  mark();
}

function mark() {
  list.querySelector("[aria-selected=true]")?.setAttribute("aria-selected", false);
  const row = $(`#cluster-${store.selected}`);
  row?.setAttribute("aria-selected", true);
  list.setAttribute("aria-activedescendant", row?.id ?? "");
  row?.scrollIntoView({ block: "nearest" });
}

function drawGroups() {
  const { groups } = store.overview;
  const option = ({ group, share }) =>
    h("option", { value: group }, `${group} · ${percent(share)}`);
  $("#group").replaceChildren(h("option", { value: "" }, "All groups"), ...groups.map(option));
  $("#group").value = store.group;
  $("#group").hidden = !groups.length;
}

$("#group").onchange = () => chooseGroup($("#group").value);
on("overview", drawGroups);
on("overview", draw);
on("selected", mark);
