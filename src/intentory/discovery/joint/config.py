"""The tuned constants of `joint`. docs/benchmarks/discovery.md has the ablation."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Config:
    # The projection onto frames, in a log that crosses intents with subjects
    frame_terms: int = 1_000
    frame_ridge: float = 5.0
    frame_shrinkage: float = 2.0  # of the subjects' covariance toward a sphere
    frame_dimensions: int = 64
    frame_power: float = 0.4  # a direction weighs its gain to this power
    cue_spare: float = 1.3  # times the natural number of clusters, since some will merge

    # The points
    dimensions: int = 128
    taught_dimensions: int = 256  # of the metric that labelled texts teach
    taught_shrinkage: float = 0.1
    opposite_weight: float = 0.9  # of an axis such as on or off, beside a unit vector
    opposite_share: float = 0.15  # of the queries around one that each side needs
    word_pull: float = 4.0  # toward the queries that share a distinctive word
    pull_rows: int = 40  # for each cluster; with fewer, a word's uses say too little
    pull_below: tuple[float, float] = (0.7, 0.5)  # explained variance, at 2,500 and 8,000 rows
    pull_reach: float = 0.6  # words have drawn like queries together, so fewer neighbours do

    # The graph
    neighbours: tuple[int, int] = (11, 25)  # a quarter of the root of the rows, within these
    word_weight: float = 0.2  # of the words' cosine, beside the vectors'
    link_fade: float = 0.22  # a link weaker than a text's best by this much counts 1/e
    smoothing_steps: int = 4

    # The tree, and where it is cut
    leaves: int = 600  # small groups that it starts from
    evenness: tuple[float, ...] = (0.74, 0.79, 0.86)  # of the sizes, from uneven to even; for each:
    size_powers: tuple[float, ...] = (0.35, 0.7, 1.0)  # the exponent of Ward's size term
    size_priors: tuple[float, ...] = (1.0, 0.25, -0.7)  # a cluster's prior is its size to this
    link_weight: float = 0.8  # of the share of links inside clusters, beside variance explained
    cluster_price: float = 0.1  # of multiplying the number of clusters by e
    large: int = 150  # rows in the mean cluster, from which that price rises
    large_bonus: float = 0.004  # times ln(size / large) squared
    least_explained: float = 0.19  # of the variance; with less, clusters mix intents

    # The mixture
    concentration: float = 15.0  # of an intent's vectors about their mean direction
    view_weights: tuple[float, ...] = (0.0, 0.1, 0.2, 0.35, 0.5, 0.7, 1.0)  # a view learns one
    neighbour_share: float = 0.7  # of a row's posterior that is its neighbours'
    own_clicks: float = 1.6  # the weight of a row's clicks once more, after that average
    spare: float = 1.7  # times the final number of clusters, in the first fit
    rounds: tuple[int, int] = (5, 8)  # of the first fit and of the last
    click_weight: float = 2.5  # of the distance between clusters' sites, when they merge
    doubt: float = 0.6  # for each example of a known intent: the cost of a merge that outgrows them

    # Wordings of one intent
    majority: float = 0.5  # of a cluster's queries have its cue, or its site
    general_site: float = 0.2  # a site that more of the clicked queries lead to says nothing
    alike: float = 0.2  # the least cosine of two clusters that a site joins

    # Rare intents
    rare_share: float = 0.002  # of the rows, at least
    rare_tight: float = 0.25  # the least mean cosine inside a rare cluster
    rare_apart: float = 0.38  # times that, the most with any group outside


CONFIG = Config()
