"""Messages in another language or spelling than the examples', and ones that take a request back.

All but xsid's are simulated, and their wordings are model-written.
"""

import re
from random import Random

import numpy as np
import rjieba
from pypinyin import lazy_pinyin

from benchmarks.common import Remembered, parser, print_table, read
from benchmarks.hindi import CHAT_SPELLINGS, ROWS
from benchmarks.robustness import COMMANDS
from intentory.classifier.training.fit import Recipe, fit_model

WITHDRAWN = {
    "clinc150": """{}, wait don't | {}. Oops, never mind. | {} - scrap that
    | {}, no, forget about it | {}... actually, better not | {}, please disregard
    | {}. Hang on, I take that back | {}, ah no leave it | {}, or maybe not
    | {}, sorry wrong chat""",
    "smp2017": "{}，啊算了吧 | {}，还是别了 | {}。不，不需要了 | {}，我改主意了 | {}，说错了别管它",
}
NO_REFUSAL = {
    "clinc150": """please don't let me down and {} | i don't want to do it by hand so {}
    | don't make me ask twice {} | i don't want any trouble {} | no need to explain just {}
    | i'm not going to repeat myself {} | don't worry about the details {}
    | i don't need a lecture {} | never forget to {} | i don't want to type can you {}""",
    "smp2017": "千万别忘记{} | 别废话{} | 我不想自己弄请{} | 不用客气{} | 不要让我再说一遍{}",
}


def trained(rows, encoder):
    texts, labels = map(list, zip(*rows, strict=True))
    return fit_model(texts, labels, Recipe("hybrid", Remembered(encoder)), quiet=True)


def share(model, rows, column="intent"):
    answers = getattr(model.answers([text for text, _ in rows]), column)
    return f"{100 * np.mean(np.array(answers) == [label for _, label in rows]):.1f}"


def answered(model, rows):
    """The rows that the model gets right."""
    answers = model.answers([text for text, _ in rows]).intent
    return [row for row, answer in zip(rows, answers, strict=True) if answer == row[1]]


def across(data):
    yield "Messages", "Best guess right, %", "Answered rightly, %"
    model = trained(read(data, "xsid", "en_dev").rows(), "multilingual")
    for name in "en_test", "de_test":
        rows = read(data, "xsid", name).rows()
        yield name, share(model, rows, "best_guess"), share(model, rows)


def negation(data):
    yield "Set", "Withdrawn, yet given, %", "Negation that refuses nothing, kept, %"
    for name, split, encoder in ("clinc150", "train_10", "small"), ("smp2017", "train", "chinese"):
        model = trained(read(data, name, split).rows(), encoder)
        rows = [row for row in read(data, name, "test").rows() if row[0].startswith(COMMANDS)]
        rows = answered(model, Random(0).sample(rows, min(len(rows), 100)))
        changed = [
            [(frame.strip().format(text), label) for frame in frames for text, label in rows]
            for frames in (WITHDRAWN[name].split("|"), NO_REFUSAL[name].split("|"))
        ]
        yield name, *(share(model, each) for each in changed)


def spellings(data):
    yield "Change", "Messages", "Still right, %"
    model = trained(read(data, "smp2017", "train").rows(), "chinese")
    rows = answered(model, read(data, "smp2017", "test").rows()[::3])
    rows = [changed for text, label in rows if (changed := in_pinyin(model, text, label))]
    yield "The key word in pinyin", len(rows), share(model, rows)

    model, random = trained(ROWS[::4], "multilingual"), Random(0)

    def respelled(word):
        return random.choice(CHAT_SPELLINGS.get(word[0], word[0]).split("/"))

    rows = [(re.sub(r"\w+", respelled, text), label) for text, label in ROWS[::4] * 3]
    yield "Hindi in chat spellings", len(rows), share(model, rows)


def in_pinyin(model, text, label):
    """With the word in pinyin without which the model is least sure."""
    words = [word for word in rjieba.cut(text) if len(word) > 1 and not word.isascii()]
    if not words:
        return None
    chances = model.probabilities([text.replace(word, "") for word in words])
    word = words[chances[:, model.intents.index(label)].argmin()]
    return text.replace(word, "".join(lazy_pinyin(word))), label


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    for table in across, negation, spellings:
        rows = table(data)
        print_table(next(rows), rows)
