// The running figures at the top of every view.
import { $, dot, h, percent } from "./dom.js";
import { on, store } from "./store.js";

on("overview", () => {
  const { coverage, statuses, handled, whole, covered_range: range, ...rest } = store.overview;
  $("#handled").textContent = percent(handled.traffic_share);
  $("#handled-what").textContent = `of ${whole} with an intent`;
  $("#handled-queries").textContent = `${percent(handled.query_share)} of distinct queries`;
  $("#decided").textContent = `Decisions cover ${percent(rest.decided_share)}`;
  $("#not-requests").textContent = rest.not_requests;

  const part = (row) => h(`div.${row.status}`, { style: { flexGrow: 1000 * row.traffic_share } });
  const key = ({ status, traffic_share: share }) =>
    h(
      "li",
      {},
      dot(status),
      statuses[status],
      h("b.number", {}, percent(share)),
      status === "known" && range && `(${range})`,
    );
  $("#coverage-bar").replaceChildren(...coverage.filter((row) => row.traffic_share).map(part));
  $("#coverage-legend").replaceChildren(...coverage.map(key));
});
