"""Fetching a checkpoint and converting it, once, into the cache."""

import json
import shutil
import tempfile
from pathlib import Path

from tokenizers import Tokenizer

from intentory.encoder.checkpoint import check_supported, read_checkpoint
from intentory.encoder.graph import build_graph
from intentory.encoder.runtime import ABOUT, GRAPH, TOKENIZER
from intentory.errors import IntentoryError
from intentory.progress import log

_SETTINGS = ["config.json", "modules.json", "sentence_bert_config.json", "1_Pooling/config.json"]


def download(repository: str, revision: str | None) -> Path:
    """The folder of a Hugging Face checkpoint. Unsupported ones are refused before the weights."""
    log.info(f"Downloading the encoder {repository}. This happens once.")
    check_supported(_fetch(repository, revision, _SETTINGS), repository)
    return _fetch(repository, revision, ["tokenizer.json", "model.safetensors"])


def convert(source: Path, name: str, target: Path) -> None:
    """Write the graph and tokenizer of the checkpoint in `source` as the folder `target`."""
    checkpoint = read_checkpoint(source, name)
    tokenizer = Tokenizer.from_file(str(checkpoint.tokenizer))
    unknown = [tokenizer.token_to_id(token) for token in ("[UNK]", "<unk>")]
    about = {
        "name": name,
        "identity": target.name,
        "dimensions": checkpoint.config["hidden_size"],
        "pooling": checkpoint.pooling,
        "max_tokens": checkpoint.max_tokens,
        "unknown_token": next((token for token in unknown if token is not None), None),
    }
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(dir=target.parent, prefix=".partial-"))
    try:
        (scratch / GRAPH).write_bytes(build_graph(checkpoint).SerializeToString())
        shutil.copyfile(checkpoint.tokenizer, scratch / TOKENIZER)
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
