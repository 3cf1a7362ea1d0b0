"""A trained classifier: it predicts, explains, saves and loads."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from intentory.arrays import Bools, Floats, Ints, factorize
from intentory.classifier.decision import Decision
from intentory.classifier.examples import Examples
from intentory.classifier.explain import Explanation, explain
from intentory.classifier.learners.blend import Blend
from intentory.classifier.methods import method_named
from intentory.classifier.negation import Negation
from intentory.classifier.prediction import Answers, Prediction
from intentory.classifier.recipe import Recipe
from intentory.classifier.requests import RequestFinder, own_words
from intentory.classifier.scorer import Scorer
from intentory.classifier.validation import listed_texts
from intentory.encoder import Encoder, OnnxEncoder
from intentory.encoder.remembering import Remembering
from intentory.entities.merging import of_message
from intentory.errors import IntentoryError
from intentory.labels import split_labels
from intentory.storage import Store
from intentory.storage.parts import load_part, save_part, schema
from intentory.text.lexicon import Lexicon
from intentory.text.lookup.gazetteer import Entity
from intentory.text.normalize.batch import match_keys

if TYPE_CHECKING:
    from intentory.entities.tagger import Tagger

_STEP = 2_048  # texts at a time
_SURE_AS_TYPED = 0.9  # the confidence from which a typo rarely changes the answer
# A message is long from these many bytes on, and past the last is not scored as a whole at all.
_LONG, _LONG_IF_SURE, _TOO_LONG = 100, 250, 600
_SURE_AS_A_WHOLE = 0.8
_BACKGROUND = 0.1  # the share of a message that is in new words, if it has more than a request
_WORD, _SENTENCE_BREAK = re.compile(r"\w+"), re.compile(r"[.!?] \w|[。!?][^ -~]")
_CONTENT = re.compile(r"[^\W_]|[\u2600-\u27bf\U0001f000-\U0001faff]")  # a letter, digit or emoji


@dataclass(frozen=True)
class ModelInfo:
    SCHEMA = schema("method", "seed", "intents", "decision")

    method: str
    seed: int
    intents: list[str]
    decision: Decision


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Safe to call from several threads at once."""

    about: ModelInfo
    scorer: Scorer
    examples: Examples
    negation: Negation | None = None  # the papers' methods and models of format 1 have none
    tagger: "Tagger | None" = None  # if the examples had markup

    @classmethod
    def of(cls, about: ModelInfo, scorer: Scorer, examples: Examples) -> Self:
        """The model of a fitted scorer. It keeps no private detail of its examples."""
        if about.decision.scope is not None and isinstance(scorer.learner, Blend):
            # A scope compares scores with fixed boundaries, so none may be shrunk.
            scorer = replace(scorer, learner=replace(scorer.learner, alone=1.0))
        model = cls(about, scorer, examples.redacted(scorer.lexicon.entities))
        if method_named(about.method).as_published or scorer.lexicon.tickets is not None:
            return model
        texts = scorer.lexicon.prepare(model.examples.texts, masked=True)
        number = {intent: at for at, intent in enumerate(about.intents)}
        labels = {x: [number[intent] for intent in split_labels(x)] for x in set(examples.labels)}
        intents = [labels[label] for label in examples.labels]
        languages = scorer.lexicon.languages
        negation = Negation.fit(texts, intents, len(number), model._chances, languages)
        return replace(model, negation=negation)

    def __repr__(self) -> str:
        return f"<{self.method} model: {len(self.intents)} intents, {len(self.examples)} examples>"

    @property
    def method(self) -> str:
        return self.about.method

    @property
    def intents(self) -> list[str]:
        return self.about.intents

    @property
    def multi_label(self) -> bool:
        return self.about.decision.multi_label

    @property
    def threshold(self) -> float:
        """The confidence below which the answer is `none`, unless a call gives another."""
        return self.about.decision.threshold

    @property
    def lexicon(self) -> Lexicon:
        return self.scorer.lexicon

    @property
    def finds_entities(self) -> bool:
        return self.tagger is not None or self.lexicon.entities is not None

    @property
    def encoder(self) -> Encoder | None:
        return self.scorer.encoder

    @property
    def recipe(self) -> Recipe:
        """What trains another model like this one."""
        return Recipe(self.method, self.encoder, self.lexicon, self.about.seed)

    def using(self, encoder: Encoder | None) -> Self:
        """This model with a stand-in for its encoder, such as one that remembers vectors."""
        return replace(self, scorer=replace(self.scorer, encoder=encoder))

    def predict(
        self, texts: Iterable[str] | str, *, threshold: float | None = None
    ) -> list[Prediction]:
        """A result for each text."""
        texts, gazetteer = listed_texts(texts), self.lexicon.entities
        if self.tagger is not None:
            from intentory.entities.tagger import in_batches

            batches = in_batches(texts)
            return [each for part in batches for each in self._tagged(part, self.tagger, threshold)]
        answers = self.answers(texts, threshold=threshold)
        entities: Iterable[tuple[Entity, ...]] = repeat(())
        if gazetteer is not None:
            entities = map(tuple, map(gazetteer.find, own_words(texts, self.lexicon)))
        return list(map(Prediction, texts, entities, repeat(answers), range(len(texts))))

    def _tagged(
        self, texts: list[str], tagger: "Tagger", threshold: float | None
    ) -> list[Prediction]:
        """The tagger reads first, so that one pass of the encoder serves the classifier too."""
        from intentory.entities.tagger import find_listed

        encoder = None if self.encoder is None else Remembering.of(self.encoder)
        own, gazetteer = own_words(texts, self.lexicon), self.lexicon.entities
        languages = self.lexicon.languages
        encoded = tagger.read([text.rstrip() for text in own], encoder)
        answers = self.using(encoder).answers(texts, threshold=threshold)
        entities = tagger.find(encoded, answers.probabilities, self.intents, gazetteer, languages)
        if found := [(row, each) for row, its in answers.divided.items() for each in its]:
            # Each request is tagged again, alone and with its own intent.
            encoded = tagger.read([own[row][each.start : each.end] for row, each in found], encoder)
            chances = np.array([each.chances for _, each in found])
            tagged = tagger.find(encoded, chances, self.intents, gazetteer, languages)
            inside = defaultdict[int, dict[range, tuple[Entity, ...]]](dict)
            for (row, each), its in zip(found, tagged, strict=True):
                inside[row][range(each.start, each.end)] = its
            for row, requests in inside.items():
                [listed] = find_listed([own[row]], tagger.lists, gazetteer)
                entities[row] = of_message(entities[row], requests, listed)
        return list(map(Prediction, texts, entities, repeat(answers), range(len(texts))))

    def probabilities(self, texts: Iterable[str] | str) -> Floats:
        """Shape (texts, intents): how likely each intent is to apply."""
        return self.answers(texts).probabilities

    def answers(self, texts: Iterable[str] | str, *, threshold: float | None = None) -> Answers:
        """What `predict` says, in columns and without entities."""
        threshold = self.threshold if threshold is None else threshold
        if not 0 <= threshold <= 1:
            raise IntentoryError(f"The threshold must be between 0 and 1, not {threshold}.")
        distinct, order = factorize(listed_texts(texts))  # logs repeat themselves
        answers = self._answers(distinct, threshold)
        return answers if len(distinct) == len(order) else answers.take(order)

    def _answers(self, texts: list[str], threshold: float) -> Answers:
        names, decision, keys = self.intents, self.about.decision, match_keys(texts)
        typed = self.lexicon.as_typed(texts, masked=True, normal=keys)
        sizes = self._sizes(keys)
        unread = [
            r for r in np.flatnonzero(sizes > _TOO_LONG).tolist() if len(typed[r]) > _TOO_LONG
        ]
        for row in unread:
            typed[row] = ""
        scored = self._correcting_if_unsure if self.encoder is None else self._encoding_once
        prepared, scores, chances = scored(typed)
        best = scores.argmax(axis=1)
        scores[unread], chances[unread] = -np.inf, 0

        changed = self._rule_out(prepared, chances)
        best[changed] = chances[changed].argmax(axis=1)
        chances[_blank_rows(keys)] = 0
        for row, intents in self.examples.matches(texts, keys).items():
            columns = sorted(map(names.index, intents))
            chances[row], sizes[row] = 0, 0
            if columns:
                chances[row, columns], best[row] = 1, columns[0]

        # A long message is answered by its parts. In a short one they are looked at on demand.
        finder = RequestFinder(self.scorer, decision, self._rule_out, len(self.examples))
        rows = np.arange(len(texts))
        long = self._to_divide(prepared, sizes, chances[rows, best])
        divided = finder.find(texts, rows[long], scores, only_several=False)
        short = rows[~long & (sizes > 0)]
        others = cache(partial(finder.find, texts, short, scores, only_several=True))
        for row, found in (divided | others() if self.multi_label else divided).items():
            each = [found[0].chances]
            if self.multi_label:
                # The whole may have an intent that no part has, unless it is a story.
                each = [chances[row] * (sizes[row] <= _LONG_IF_SURE), *(x.chances for x in found)]
            chances[row] = np.max(each, axis=0)
            best[row] = chances[row].argmax()
        return Answers(
            decision.choose(chances, names, best, threshold),
            chances[rows, best].tolist(),
            list(map(names.__getitem__, best.tolist())),
            chances,
            names,
            threshold,
            decision,
            lambda: divided | others(),
            cache(partial(own_words, texts, self.lexicon, courtesies=True)),
        )

    def _to_divide(self, prepared: list[str], sizes: Ints, confidence: Floats) -> Bools:
        """Whether each message is answered by its parts, which is costly.

        A long one is, unless it has an answer and the size of some example. That one is only if
        it has background, and so is a short one of several sentences whose answer is unsure.
        Background shows in words that the examples lack.
        """
        usual, longest = self._example_sizes
        unsure = confidence < _SURE_AS_A_WHOLE
        divide: Bools = sizes > np.where(unsure, usual, _LONG_IF_SURE)
        short = np.flatnonzero(~divide & unsure & (sizes > 0)).tolist()
        rows = np.flatnonzero(divide & (sizes <= longest) & (confidence >= 0.5)).tolist()
        for row in rows + [row for row in short if _SENTENCE_BREAK.search(prepared[row])]:
            new = set(_WORD.findall(prepared[row])) - self.lexicon.familiar.words
            divide[row] = sum(map(len, new)) >= _BACKGROUND * len(prepared[row])
        return divide

    @cached_property
    def _example_sizes(self) -> tuple[float, float]:
        """The size from which a message is longer than nearly all examples, and than all."""
        usual, longest = np.quantile(self._sizes(self.examples.texts), [0.95, 1])
        return usual.clip(_LONG, _LONG_IF_SURE), longest

    def _sizes(self, texts: list[str]) -> Ints:
        """In bytes, since a Chinese character says about as much as three letters. They are 0 if
        this model reads every message whole."""
        if self.lexicon.requests is None or self.lexicon.tickets is not None:
            return np.zeros(len(texts), np.intp)
        sizes = [len(t) if t.isascii() else len(t.encode("utf-8", "replace")) for t in texts]
        return np.array(sizes, np.intp)

    def _rule_out(self, prepared: list[str], chances: Floats) -> list[int]:
        if self.negation is None:
            return []
        return self.negation.apply(prepared, chances, self._chances, self.lexicon.languages)

    def _encoding_once(self, typed: list[str]) -> tuple[list[str], Floats, Floats]:
        """Texts may differ only in case or greeting, and encoding is most of the cost."""
        prepared = self.lexicon.correct(typed)
        distinct, order = factorize(prepared)
        scores, chances = self._scored(distinct)
        return prepared, scores[order], chances[order]

    def _correcting_if_unsure(self, typed: list[str]) -> tuple[list[str], Floats, Floats]:
        """Without an encoder, looking for typos is much of the cost."""
        scores, chances = self._scored(typed)
        unsure = chances.max(axis=1) < _SURE_AS_TYPED
        rows = np.flatnonzero(unsure | self.multi_label).tolist()
        corrected = zip(rows, self.lexicon.correct([typed[row] for row in rows]), strict=True)
        if changed := {row: text for row, text in corrected if text != typed[row]}:
            at = [*changed]
            scores[at], chances[at] = self._scored([*changed.values()])
            for row, text in changed.items():
                typed[row] = text
        return typed, scores, chances

    def _chances(self, prepared: list[str]) -> Floats:
        return self._scored(prepared)[1]

    def _scored(self, prepared: list[str]) -> tuple[Floats, Floats]:
        """Scores and probabilities, each of shape (texts, intents)."""
        scores, chances = np.empty((2, len(prepared), len(self.intents)), np.float32)
        for start in range(0, len(prepared), _STEP):
            step = slice(start, start + _STEP)
            scores[step] = self.scorer.scores(prepared[step])
            chances[step] = self.about.decision.probabilities(scores[step])
        return scores, chances

    def explain(self, texts: Iterable[str] | str) -> list[Explanation]:
        """Why each text gets its `best_guess`."""
        texts = list(listed_texts(texts))
        answers = self.answers(texts)
        for row, found in answers.divided.items():
            for start, end, chances in found:  # the request that has it, if one does
                if self.intents[chances.argmax()] == answers.best_guess[row]:
                    texts[row] = texts[row][start:end]
                    break
        return explain(texts, self.scorer, self.examples)

    def save(self, path: str | os.PathLike[str]) -> None:
        with Store(Path(path), "model").new_version() as folder:
            save_part(self.about, folder / "about")
            save_part(self.examples, folder / "examples")
            save_part(self.scorer.features, folder / "features")
            save_part(self.scorer.learner, folder / "learner")
            self.lexicon.save(folder)
            if self.negation is not None:
                save_part(self.negation, folder / "negation")
            if self.tagger is not None:
                save_part(self.tagger, folder / "tagger")
            if isinstance(self.encoder, OnnxEncoder):
                self.encoder.save(folder / "encoder")


def load(path: str | os.PathLike[str], *, encoder: Encoder | None = None) -> Model:
    """Open a saved model. One that was trained with an encoder object needs it again."""
    folder = Store(Path(path), "model").current()
    about = load_part(ModelInfo, folder / "about")
    method = method_named(about.method)
    if (folder / "encoder").is_dir():
        encoder = OnnxEncoder(folder / "encoder")
    elif not method.uses_vectors:
        encoder = None
    elif encoder is None:
        raise IntentoryError(
            f"The model at {path} was trained with an encoder object, which cannot be saved. "
            "Pass it again: intentory.load(path, encoder=...)."
        )
    lexicon = Lexicon.load(folder)
    features = load_part(method.features_for(lexicon), folder / "features")
    learner = load_part(method.learner, folder / "learner")
    scorer = Scorer(lexicon, features, encoder, learner)
    negation, tagger = folder / "negation.json", folder / "tagger.json"
    return Model(
        about,
        scorer,
        load_part(Examples, folder / "examples"),
        load_part(Negation, negation) if negation.exists() else None,
        _load_tagger(tagger) if tagger.exists() else None,
    )


def _load_tagger(path: Path) -> "Tagger":
    from intentory.entities.tagger import Tagger  # slow to load, and most models have none

    return load_part(Tagger, path)


def _blank_rows(keys: list[str]) -> list[int]:
    """The positions of the texts that are empty or only punctuation."""
    # Most keys start with a letter from a to z, and comparing is faster than searching.
    return [row for row, key in enumerate(keys) if not ("a" <= key < "{" or _CONTENT.search(key))]
