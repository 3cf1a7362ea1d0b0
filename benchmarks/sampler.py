"""The Click Intent Model's sampler against tomotopy's LDA, on the same words."""

import numpy as np
from scipy.sparse import csr_array

from benchmarks.common import parser, peer, print_table, read, timed
from intentory.discovery.cim.gibbs import Chain, Priors
from intentory.text.normalize import normalize
from intentory.text.terms import Vocabulary
from intentory.text.tokens import words

SWEEPS = 200


def compare(documents, count, peers):
    terms, free = Vocabulary.of(documents).counts(documents), np.full(len(documents), -1)
    chain = Chain(terms, csr_array((len(documents), 0)), free, count, Priors(), seed=0)
    chain.sweep()
    ours, _ = timed(lambda: [chain.sweep() for _ in range(SWEEPS)])
    theirs = peer(peers, "lda", documents=documents, topics=count, sweeps=SWEEPS)
    millions = len(documents) * SWEEPS / 1e6
    return count, f"{millions / ours:.2f}", f"{millions / theirs:.2f}", f"{theirs / ours:.1f}"


if __name__ == "__main__":
    arguments = parser(__doc__).parse_args()
    texts = read(arguments.data, "banking77", "train", "dev")["text"]
    documents = [words(normalize(text)) for text in texts]
    header = ["Intents", "Million query-sweeps/s", "tomotopy", "Ratio"]
    print_table(header, (compare(documents, count, arguments.peers) for count in (20, 100)))
