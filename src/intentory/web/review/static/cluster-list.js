// The list of clusters on the left.
import { $, dot, h, meter, number, percent } from "./dom.js";
import { groups, listed, on, select, store, titleOf } from "./store.js";

const list = $("#cluster-list");

export const focusList = () => list.focus();

export function step(by) {
  const all = listed();
  const next = all[all.findIndex((cluster) => cluster.cluster === store.selected) + by];
  if (next) select(next.cluster);
}

function option(cluster, largest) {
  const attributes = { id: `cluster-${cluster.cluster}`, role: "option", "aria-selected": false };
  return h(
    `div.option.${cluster.status}`,
    {
      ...attributes,
      title: store.overview.statuses[cluster.status],
      onclick: () => select(cluster.cluster),
    },
    dot(cluster.status),
    h("span.clip", { dir: "auto" }, titleOf(cluster)),
    !cluster.left_out && meter(cluster.share / largest),
    h("span.soft.small.number", {}, cluster.left_out ? "left out" : percent(cluster.share)),
  );
}

function draw() {
  const largest = Math.max(...store.overview.clusters.map((cluster) => cluster.share ?? 0)) || 1;
  const group = ([title, clusters]) =>
    h(
      "div",
      { role: "group", "aria-label": title },
      h("h2", { "aria-hidden": true }, title, h("span", {}, number(clusters.length))),
      clusters.map((cluster) => option(cluster, largest)),
    );
  list.replaceChildren(
    ...groups()
      .filter(([, clusters]) => clusters.length)
      .map(group),
  );
  mark();
}

function mark() {
  list.querySelector("[aria-selected=true]")?.setAttribute("aria-selected", false);
  const row = $(`#cluster-${store.selected}`);
  row.setAttribute("aria-selected", true);
  list.setAttribute("aria-activedescendant", row.id);
  row.scrollIntoView({ block: "nearest" });
}

on("overview", draw);
on("selected", mark);
