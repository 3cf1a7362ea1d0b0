"""Chinese texts a second: `fast --tags` against fastText with jieba, and a cold prediction."""

import tempfile
from pathlib import Path

import intentory
from benchmarks.chinese import fasttext, scores
from benchmarks.common import COMMAND, measured, parser, print_table, read, timed

RUNS = 5


def main():
    given = parser(__doc__).parse_args()
    known, test = read(given.data, "smp2017", "train", "dev"), read(given.data, "smp2017", "test")
    searches = read(given.data, "sogouq", "clicks_2008"), read(given.data, "sogouq", "clicks_2011")
    log = sorted({*test["text"], *(query for clicks in searches for query in clicks["query"])})
    with tempfile.TemporaryDirectory() as scratch:
        tags, folder = Path(scratch, "tags"), Path(scratch, "model")
        intentory.build_tags(given.data / "tags", tags)
        intentory.train(known, method="fast", tags=tags).save(folder)
        model = intentory.load(folder)
        command = [*COMMAND, "predict", folder, "--text", "糖尿病注意什么"]
        cold = min(measured(*command)[0] for _ in range(RUNS))
    ours = min(timed(lambda: [r.best_guess for r in model.predict(log)])[0] for _ in range(RUNS))
    guesses = [result.best_guess for result in model.predict(test["text"].to_list())]
    peer = fasttext(given, log)
    print_table(
        ["", "Texts a second", "Against the peer", "F1, test"],
        [
            [name, f"{len(log) / s:,.0f}", f"{peer['seconds'] / s:.1f}x", scores(test, found)[0]]
            for name, s, found in [
                ("`fast --tags`", ours, guesses),
                ("fastText with jieba", peer["seconds"], peer["guesses"]),
            ]
        ],
    )
    print(f"\n{len(log):,} distinct texts. A cold `predict --text` takes {cold:.2f} s.")


if __name__ == "__main__":
    main()
