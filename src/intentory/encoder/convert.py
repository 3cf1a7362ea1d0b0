"""Fetching a checkpoint and converting it, once, into the cache."""

import json
import shutil
import tempfile
from pathlib import Path

from tokenizers import Tokenizer, normalizers

from intentory.encoder.checkpoint import Checkpoint, check_supported
from intentory.encoder.graph import build_graph
from intentory.encoder.named import Source
from intentory.encoder.runtime import ABOUT, GRAPH, TOKENIZER, OnnxEncoder
from intentory.errors import IntentoryError
from intentory.progress import log

_SETTINGS = [
    "config.json",
    "config_sentence_transformers.json",
    "modules.json",
    "sentence_bert_config.json",
    "tokenizer_config.json",
    "*/config.json",
]


def download(source: Source) -> Path:
    """The folder of a Hugging Face checkpoint. Unsupported ones are refused before the weights."""
    repository, revision = source.repository, source.revision
    log.info(f"Downloading the encoder {repository}. This happens once.")
    check_supported(_fetch(repository, revision, _SETTINGS), repository)
    return _fetch(repository, revision, ["tokenizer.json", "model.safetensors"])


def convert(checkpoint: Checkpoint, source: Source, name: str, digest: str, target: Path) -> None:
    """Write the graph and tokenizer of a checkpoint as the folder `target`."""
    try:
        tokenizer = Tokenizer.from_file(str(checkpoint.tokenizer))
    except Exception as error:  # the library raises no narrower type
        raise IntentoryError(
            f"The tokenizer of the encoder {name} does not load: {error}."
        ) from None
    tokenizer.no_padding()
    if checkpoint.lowercases:
        steps = [normalizers.Lowercase(), *filter(None, [tokenizer.normalizer])]
        tokenizer.normalizer = normalizers.Sequence(steps)
    unknown = [tokenizer.token_to_id(token) for token in ("[UNK]", "<unk>")]
    layers, prompt = source.layers or checkpoint.config["num_hidden_layers"], checkpoint.prompt
    unpooled = prompt and not checkpoint.pools_prompt and checkpoint.pooling != "cls"
    about = {
        "name": name,
        "identity": f"{digest}-prompted" if prompt else digest,
        "dimensions": checkpoint.dimensions,
        "pooling": checkpoint.pooling,
        "max_tokens": checkpoint.max_tokens,
        "unknown_token": next((token for token in unknown if token is not None), None),
        "prompt": prompt,
        "ending": source.ending,
        "unpooled_tokens": len(tokenizer.encode(prompt.rstrip())) - 1 if unpooled else 0,
    }
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(dir=target.parent, prefix=".partial-"))
    try:
        (scratch / GRAPH).write_bytes(build_graph(checkpoint, layers).SerializeToString())
        tokenizer.save(str(scratch / TOKENIZER), pretty=False)
        (scratch / ABOUT).write_text(json.dumps(about), encoding="utf-8")
        if source.reference_texts:
            vectors = OnnxEncoder(scratch).encode(source.reference_texts())
            about["standardise"] = [vectors.mean(axis=0).tolist(), vectors.std(axis=0).tolist()]
            (scratch / ABOUT).write_text(json.dumps(about), encoding="utf-8")
        scratch.chmod(0o755)
        scratch.rename(target)
    except OSError:
        if not (target / ABOUT).is_file():  # else another process has just done the same
            raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _fetch(repository: str, revision: str | None, files: list[str]) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(repository, revision=revision, allow_patterns=files))
    except Exception as error:  # the hub's errors depend on its HTTP library, and mean one thing
        cause = str(error).partition("\n")[0].rstrip(".")
        raise IntentoryError(
            f"The encoder {repository} is not a folder here and could not be downloaded ({cause}). "
            "Pass a local copy with --encoder FOLDER, set HF_ENDPOINT to a mirror, or use a method "
            "that needs no download: `discover --method cim`, `train --method fast`."
        ) from None
