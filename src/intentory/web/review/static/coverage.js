// The running figures at the top of every view.
import { $, counted, dot, h, percent } from "./dom.js";
import { on, store } from "./store.js";

on("overview", () => {
  const { coverage, statuses, decided_share: decided } = store.overview;
  const handled = coverage.filter((row) => ["known", "named"].includes(row.status));
  const sum = (column) => percent(handled.reduce((total, row) => total + row[column], 0));
  $("#handled").textContent = sum("traffic_share");
  $("#handled-queries").textContent = `${sum("query_share")} of distinct queries`;
  $("#decided").textContent = `Decisions cover ${percent(decided)} of traffic`;

  const rows = coverage.filter((row) => row.clusters);
  $("#coverage-bar").replaceChildren(
    ...rows
      .filter((row) => row.traffic_share)
      .map((row) => h(`div.${row.status}`, { style: { flexGrow: 1000 * row.traffic_share } })),
  );
  $("#coverage-legend").replaceChildren(
    ...rows.map((row) =>
      row.status === "left_out"
        ? h("li", {}, `${counted(row.clusters, "cluster")} left out`)
        : h(
            "li",
            {},
            dot(row.status),
            statuses[row.status],
            h("b.number", {}, percent(row.traffic_share)),
          ),
    ),
  );
});
