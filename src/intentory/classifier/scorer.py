"""Texts to scores: the steps that training and prediction must take alike."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from intentory.arrays import Floats
from intentory.classifier.features import Features
from intentory.classifier.learners import Inputs, Learner
from intentory.classifier.learners.blend import Blend
from intentory.classifier.methods import method_named
from intentory.encoder import Encoder, encode
from intentory.encoder.choice import EncoderChoice
from intentory.errors import IntentoryError
from intentory.formats.entity_lists import EntityLists
from intentory.text.lexicon import Lexicon


@dataclass(frozen=True)
class Recipe:
    """Everything about a model that is not its examples."""

    method: str = "hybrid"
    encoder: EncoderChoice = None
    lexicon: Lexicon = field(default_factory=Lexicon)
    seed: int = 0
    lists: EntityLists = field(default_factory=EntityLists)  # for the tagger

    def lexicon_for(
        self, examples: Sequence[str], traffic: Sequence[str] = (), labels: Sequence[str] = ()
    ) -> Lexicon:
        """How a model of these examples prepares texts."""
        if method_named(self.method).as_published:
            return replace(self.lexicon, requests=None, speller=None, homophones=None)
        from intentory.classifier.preparation import fit_lexicon  # predicting need not load it

        return fit_lexicon(self.lexicon, examples, traffic, labels)


def listed_texts(texts: Iterable[str] | str) -> list[str]:
    listed = [texts] if isinstance(texts, str) else list(texts)
    for kind in set(map(type, listed)):
        if not issubclass(kind, str):
            at = next(i for i, text in enumerate(listed) if type(text) is kind)
            raise IntentoryError(f"Texts must be strings, but item {at} is {listed[at]!r:.60}.")
    try:
        "".join(listed).encode()
    except UnicodeEncodeError as error:
        near = error.object[max(error.start - 20, 0) : error.end]
        raise IntentoryError(
            f"A text is not valid Unicode, at {near!a}. It was probably not written as UTF-8."
        ) from None
    return listed


@dataclass(frozen=True)
class Scorer:
    lexicon: Lexicon
    features: Features
    encoder: Encoder | None
    learner: Learner

    def inputs(self, prepared: list[str]) -> Inputs:
        vectors = None if self.encoder is None else encode(self.encoder, prepared)
        return Inputs(self.features.terms(prepared, self.lexicon), vectors)

    def scores(self, prepared: list[str]) -> Floats:
        """Shape (texts, intents), for one or more prepared texts."""
        if self.encoder is None or not isinstance(self.learner, Blend):
            return self.learner.scores(self.inputs(prepared))
        encoder, terms = self.encoder, self.features.terms(prepared, self.lexicon)
        return self.learner.scores_on_demand(
            terms, lambda rows: encode(encoder, [prepared[row] for row in rows])
        )
