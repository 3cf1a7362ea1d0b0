"""How much of the demand is handled, by traffic and by distinct queries."""

import polars as pl

from intentory.progress import counted

STATUSES = {
    "known": "Already covered",
    "named": "Newly named",
    "out_of_scope": "Out of scope",
    "discarded": "Discarded",
    "open": "New, undecided",
    "left_out": "Left out",
}


def coverage(clusters: pl.DataFrame) -> pl.DataFrame:
    """One row for each of STATUSES. What is left out is no part of any share."""
    status = pl.when("left_out").then(pl.lit("left_out")).otherwise("status").alias("status")
    sums = clusters.group_by(status).agg(
        pl.len().cast(pl.Int64).alias("clusters"), pl.col("traffic", "queries").sum()
    )
    rows = pl.DataFrame({"status": list(STATUSES)})
    rows = rows.join(sums, on="status", how="left", maintain_order="left").fill_null(0)
    inside = pl.when(pl.col("status") != "left_out")
    traffic, queries = inside.then("traffic"), inside.then("queries")
    return rows.with_columns(
        traffic_share=(traffic / traffic.sum()).fill_nan(0),
        query_share=(queries / queries.sum()).fill_nan(0),
    )


def summary(coverage: pl.DataFrame) -> str:
    """A line for each status that has clusters."""
    lines = []
    for row in coverage.filter(pl.col("clusters") > 0).to_dicts():
        traffic, queries = row["traffic_share"], row["query_share"]
        amount = (
            f"{traffic:.1%} of traffic, {queries:.1%} of distinct queries"
            if traffic is not None
            else f"traffic of {row['traffic']:,}"
        )
        clusters = counted(row["clusters"], "cluster")
        lines.append(f"{STATUSES[row['status']]}: {amount}, in {clusters}.")
    return "\n".join(lines)
