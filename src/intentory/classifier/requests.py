"""Finding the requests in a message: the passages that score highest, each for another intent.

See docs/methods/classifier.md. The constants are in units of a learner's scores, in which a
typical request has 0.6 and an unrelated sentence under 0.3.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from intentory.arrays import Floats, Ints, factorize
from intentory.classifier.decision import Decision
from intentory.classifier.learners import Inputs
from intentory.classifier.learners.blend import Blend
from intentory.classifier.scorer import Scorer
from intentory.text.characters import fold
from intentory.text.lexicon import Lexicon
from intentory.text.normalize import MAX_CHARACTERS
from intentory.text.normalize.batch import normalize_all
from intentory.text.parts import Break, Mood, Part, divide, grouped, joined, may_divide
from intentory.text.parts.asking import prose
from intentory.text.polarity.refusals import withdraws

_STEP = 256  # messages at a time
_LONGEST = 600  # characters of a passage
_BETWEEN = 6  # characters between passages that are neighbours
_NEXT = 80  # characters in which a request may be taken back
_MOST_CLAUSES = 4  # of a passage that is less than a sentence

# The best of many passages scores high by chance, so each has a handicap.
_BY_MOOD = {Mood.TELLS: 0.15, Mood.PLAIN: 0.07, Mood.COMPLAINS: 0.05, Mood.ASKS: 0.0}
_STORY, _IN_STORY = 3, 0.05  # from this many sentences on, and what each passage then has more
_FRAGMENT, _FRAGMENT_IN_STORY = 0.03, 0.12

# What one more request must score with twice its handicap, and what it must add to the score of
# the whole message. The second figure is for one that is announced: "also, ...".
_LEAST, _GAIN = (0.17, 0.1), (0.4, 0.1)
_WORDS_ALONE = 1.3  # times the handicaps, since without an encoder a stray word scores high
_SHORTLIST = 5  # passages that are encoded
# Before a short message's passages are encoded, wording must find several requests in it. Each is
# helped by the whole message's score for its intent, up to a limit, and more if examples are few.
_MOST_SUPPORT = 0.1
_EXAMPLES, _ALLOWANCE = (20, 100), (0.05, -0.05)  # examples of an intent, and the help at each


_Intents: TypeAlias = frozenset[int]


class Found(NamedTuple):
    start: int
    end: int
    chances: Floats  # (intents,)


class _Passage(NamedTuple):
    part: Part
    sentence: int
    handicap: float
    in_story: bool


@dataclass(frozen=True)
class RequestFinder:
    scorer: Scorer
    decision: Decision
    rule_out: Callable[[list[str], Floats], object]  # corrects chances for refusals, in place
    examples: int  # that the model was trained on

    def find(
        self, texts: list[str], rows: Ints, wholes: Floats, only_several: bool
    ) -> dict[int, list[Found]]:
        """By row, a message's requests with the main one first, or else its likeliest passage.

        `wholes` are the scores of all texts as they stand, or -inf. A row is left out if that is
        its best reading, and with `only_several` also if it has one request.
        """
        lexicon = self.scorer.lexicon
        wanted = [row for row in rows.tolist() if may_divide(texts[row], lexicon.languages)]
        found: dict[int, list[Found]] = {}
        for step in (wanted[at : at + _STEP] for at in range(0, len(wanted), _STEP)):
            own = own_words([texts[row] for row in step], lexicon, courtesies=True)
            each = zip(step, self._find(own, wholes[step], only_several), strict=True)
            found |= {row: requests for row, requests in each if requests}
        return found

    def _find(self, texts: list[str], wholes: Floats, only_several: bool) -> Iterator[list[Found]]:
        lexicon = self.scorer.lexicon
        parts = [divide(prose(text), lexicon.languages) for text in texts]
        # Else the whole is one more passage, and has a handicap like them.
        as_whole = np.isfinite(wholes[:, 0]) & [not _is_story(each) for each in parts]
        passages = [list(_passages(*each)) for each in zip(parts, as_whole, strict=True)]
        passages = self._shortlisted(texts, passages, wholes, only_several)
        if not any(passages):
            yield from ([] for _ in texts)
            return
        caution = _WORDS_ALONE if self.scorer.encoder is None else 1
        prepared = lexicon.prepare(_texts_of(texts, passages), masked=True)
        distinct, order = factorize(prepared)
        scores = self.scorer.scores(distinct)[order] - caution * _handicaps(passages)[:, None]
        chances = self.decision.probabilities(scores)
        self.rule_out(prepared, chances)
        strength = scores[np.arange(len(scores)), chances.argmax(axis=1)]
        for row, at in enumerate(_slices(passages)):
            each, clauses, whole = passages[row], parts[row], wholes[row].max()
            intents = self._intents(texts[row], each, chances[at])
            chosen = _choose(each, strength[at], intents, caution * max(whole, 0))
            beaten = as_whole[row] and whole > strength[at][chosen].max(initial=0)
            if len(chosen) == 1 and (only_several or beaten):
                chosen = []
            spans = _widened(_continued(chosen, each, intents), clauses)
            yield [Found(*span, chances[at][n]) for span, n in zip(spans, chosen, strict=True)]

    def _intents(self, text: str, passages: list[_Passage], chances: Floats) -> list[_Intents]:
        """Of each passage. One that the next words take back loses its chances, in place."""
        least = 0.5  # whatever the model's threshold, a request must be likelier than not
        for number in np.flatnonzero(chances.max(axis=1) >= least).tolist():
            end = passages[number].part.end
            if withdraws(
                fold(text[end : end + _NEXT]).lstrip(" \n,"), self.scorer.lexicon.languages
            ):
                chances[[p.part.end <= end for p in passages], chances[number].argmax()] = 0
        return [frozenset(np.flatnonzero(its).tolist()) for its in chances >= least]

    def _shortlisted(
        self, texts: list[str], passages: list[list[_Passage]], wholes: Floats, only_several: bool
    ) -> list[list[_Passage]]:
        """Those that wording alone finds promising, since encoding is most of the cost."""
        if not any(passages):
            return passages
        lexicon, learner = self.scorer.lexicon, self.scorer.learner
        typed = lexicon.as_typed(_texts_of(texts, passages), masked=True)
        wording = learner.wording if isinstance(learner, Blend) else learner
        scores = wording.scores(Inputs(self.scorer.features.terms(typed, lexicon)))
        best, strength = scores.argmax(axis=1), scores.max(axis=1) - _handicaps(passages)
        kept, allowance = [], np.interp(self.examples / scores.shape[1], _EXAMPLES, _ALLOWANCE)
        for at, each, whole in zip(_slices(passages), passages, wholes, strict=True):
            intents = [frozenset([intent]) for intent in best[at].tolist()]
            if only_several:
                hinted = strength[at] + whole[best[at]].clip(max=_MOST_SUPPORT) + allowance
                each = each if len(_choose(each, hinted, intents, whole.max())) > 1 else []
            ranked = np.argsort(-strength[at]).tolist() if each else []
            taken = Counter[object]()  # the third of a sentence and intent waits for the others
            kinds = ((each[n].sentence, intents[n]) for n in ranked)
            turns = [taken.update([kind]) or taken[kind] > 2 for kind in kinds]
            size = _SHORTLIST + len(each) // 8
            kept.append([each[ranked[n]] for n in np.argsort(turns, kind="stable")[:size]])
        return kept


def own_words(texts: list[str], lexicon: Lexicon, courtesies: bool = False) -> list[str]:
    """`Lexicon.blanked` for many texts, of which few have anything to blank."""
    if lexicon.requests is None:
        return texts
    rows = lexicon.requests.shortened(texts, normalize_all(texts), lexicon.languages)
    return [
        lexicon.blanked(text, courtesies) if row in rows or len(text) > MAX_CHARACTERS else text
        for row, text in enumerate(texts)
    ]


def _is_story(parts: list[Part]) -> bool:
    return sum(part.after >= Break.SENTENCE for part in parts) >= _STORY


def _passages(parts: list[Part], as_whole: bool) -> Iterator[_Passage]:
    """Runs of clauses, sentences, pairs of sentences and paragraphs."""
    sentences = grouped(parts, Break.SENTENCE)
    story = _is_story(parts)
    opening: list[Part] = []  # the paragraph so far
    for number, clauses in enumerate(sentences):
        sizes = range(1, min(len(clauses), _MOST_CLAUSES + 1))
        runs = [clauses[at : at + n] for n in sizes for at in range(len(clauses) - n + 1)]
        fragments = len(runs)
        runs.append(clauses)
        if clauses[0].after == Break.PARAGRAPH:
            opening = []
        else:
            runs.append(sentences[number - 1] + clauses)
        opening += clauses
        ends = number + 1 == len(sentences) or sentences[number + 1][0].after == Break.PARAGRAPH
        if ends and len(opening) > len(runs[-1]):
            runs.append(opening)
        for place, run in enumerate(runs):
            part = joined(run)
            if part.end - part.start > _LONGEST or (as_whole and len(run) == len(parts)):
                continue
            handicap = _BY_MOOD[part.mood] * (story or part.mood == Mood.TELLS) + _IN_STORY * story
            if place < fragments and not part.adds:
                handicap += _FRAGMENT_IN_STORY if story else _FRAGMENT
            yield _Passage(part, number, handicap, story)


def _choose(
    passages: list[_Passage],
    strength: Floats,
    intents: list[_Intents],
    whole: float,
    among: Iterable[int] | None = None,
) -> list[int]:
    """The strongest passage, and any others that are requests too."""
    among = list(range(len(passages)) if among is None else among)
    apart: list[int] = []
    for number in sorted(among, key=lambda n: (not intents[n], -strength[n])):
        if not any(_overlap(passages[number].part, passages[other].part) for other in apart):
            apart.append(number)
    chosen = apart[:1]
    for number in apart[1:]:
        if not intents[number].difference(*(intents[other] for other in chosen)):
            continue
        part, _, handicap, _ = passages[number]
        announced = max(part, min(passages[other].part for other in chosen)).adds
        gain = strength[number] + strength[chosen[0]] - whole
        if strength[number] - handicap >= _LEAST[announced] and gain >= _GAIN[announced]:
            chosen.append(number)

    # Beside a request, a sentence that only tells is its background.
    parts = {n: passages[n].part for n in chosen}
    tells = [
        n for n, p in parts.items() if p.mood == Mood.TELLS and passages[n].in_story and not p.adds
    ]
    found = []
    for number in [n for n in chosen if n not in tells] or chosen:
        part = parts[number]  # it may hold two itself
        inside = [n for n in among if n != number and _within(passages[n].part, part)]
        finer = _choose(passages, strength, intents, strength[number], inside)
        found += finer if len(finer) > 1 else [number]
    return found


def _within(inner: Part, outer: Part) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


def _continued(chosen: list[int], passages: list[_Passage], intents: list[_Intents]) -> list[Part]:
    """Each request with the passages just before and after it that have the same intent."""
    parts = [passages[number].part for number in chosen]
    for at, number in enumerate(chosen):
        for other, its in zip(passages, intents, strict=True):
            first, last = sorted([parts[at], other.part])
            is_next = 0 <= last.start - first.end <= _BETWEEN and not last.adds
            is_free = not any(_overlap(other.part, part) for part in parts)
            if its and its == intents[number] and is_next and is_free:
                parts[at] = joined([first, last])
    return parts


def _overlap(one: Part, other: Part) -> bool:
    return one.start < other.end and other.start < one.end


def _widened(chosen: list[Part], clauses: list[Part]) -> list[tuple[int, int]]:
    """Each request with the rest of its sentences, which may hold its entities."""
    spans = [[part.start, part.end] for part in chosen]
    for sentence in grouped(clauses, Break.SENTENCE) if chosen else ():
        inside = [s for s in spans if s[0] < sentence[-1].end and sentence[0].start < s[1]]
        for clause in sentence if inside else ():
            span = max((s for s in inside if s[0] <= clause.start), default=min(inside))
            span[:] = min(span[0], clause.start), max(span[1], clause.end)
    return [(start, end) for start, end in spans]


def _texts_of(texts: list[str], passages: list[list[_Passage]]) -> list[str]:
    pairs = zip(texts, passages, strict=True)
    return [text[p.part.start : p.part.end] for text, each in pairs for p in each]


def _handicaps(passages: list[list[_Passage]]) -> Floats:
    return np.array([p.handicap for each in passages for p in each], np.float32)


def _slices(passages: list[list[_Passage]]) -> list[slice]:
    return [slice(*ends) for ends in pairwise(accumulate(map(len, passages), initial=0))]
