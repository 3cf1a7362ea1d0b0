"""Requests to an OpenAI-compatible server: retries, checked replies, and a cache of them."""

import hashlib
import json
import os
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from intentory.errors import IntentoryError
from intentory.llm.prompts import ADVICE, Answers, Reply, Request, shortened, tokens
from intentory.storage import write_text

if TYPE_CHECKING:
    from openai import OpenAI

KEY = "OPENAI_API_KEY"
TRIES = 3
SECONDS = 600.0  # for one reply; a model on a CPU needs minutes
_LOCAL = ("localhost", "127.0.0.1", "::1")
_REMEDIES = {
    401: f"Put a valid key in the environment variable {KEY}.",
    404: "Check --llm-model, and the address, which usually ends in /v1.",
    429: "Wait a while, or check the account's quota.",
}


class Unusable(Exception):
    """A reply that another try may mend."""


class Chat:
    """`requests` and `tokens` count replies from the `cache` folder too, at their first cost."""

    def __init__(self, url: str, model: str | None, cache: Path | None = None) -> None:
        try:
            address = urlsplit(url)
            is_web = address.scheme in ("http", "https") and address.port != 0
        except ValueError:
            is_web = False
        if not is_web or not address.hostname:
            raise IntentoryError("--llm takes an address such as http://localhost:11434/v1.")
        if not model:
            raise IntentoryError("Say with --llm-model which of the server's models to ask.")
        self.model, self.host = model, address.hostname
        self._url, self._cache = url.rstrip("/").removesuffix("/chat/completions"), cache
        self._key = os.environ.get(KEY, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise IntentoryError(f"{KEY} holds a character that no key has. Copy the key again.")
        self._formats = ["json_schema", "json_object", None]  # the first that the server takes
        self.requests = self.tokens = 0

    def ask(self, request: Request[Reply]) -> Reply:
        name = hashlib.sha256(json.dumps([self.model, request.chat]).encode()).hexdigest()
        file = self._cache and self._cache / f"{name}.json"
        if file:
            with suppress(FileNotFoundError, ValueError):
                kept, requests, used = json.loads(file.read_bytes())
                reply = request.reply.model_validate(kept)
                self.requests, self.tokens = self.requests + requests, self.tokens + used
                return reply
        requests, used = self.requests, self.tokens
        reply = self._usable(request)
        if file:
            file.parent.mkdir(exist_ok=True)
            cost = self.requests - requests, self.tokens - used
            write_text(file, json.dumps([reply.model_dump(), *cost]))
        return reply

    def _usable(self, request: Request[Reply]) -> Reply:
        for _ in range(TRIES):
            try:
                return _parsed(self._content(request), request)
            except Unusable as error:
                fault = str(error)
        raise IntentoryError(
            f"{self.model} gave no usable reply in {TRIES} tries: {fault}. Nothing was decided. "
            f"{ADVICE}"
        )

    def _content(self, request: Request[Any]) -> str:
        body = self._without_key(self._post(request))
        self.requests += 1
        try:
            completion = json.loads(body)
            choice = completion["choices"][0]
            content, refusal = choice["message"].get("content"), choice["message"].get("refusal")
            counted = int((completion.get("usage") or {}).get("total_tokens") or 0)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Unusable("the server's answer is no chat completion") from None
        self.tokens += max(counted, request.tokens + tokens(ascii(refusal) + repr(content)))
        if refusal or choice.get("finish_reason") == "content_filter":
            raise Unusable("it refused")
        if choice.get("finish_reason") == "length":
            raise Unusable("it was cut off")
        return str(content)

    def _post(self, request: Request[Any]) -> str:
        """No temperature and no limit on the reply: servers disagree on their names and values."""
        import openai

        options: dict[str, Any] = {"model": self.model, "messages": request.chat}
        if kind := self._formats[0]:
            options["response_format"] = {"type": kind}
        if kind == "json_schema":
            schema = {"name": request.reply.__name__, "strict": True, "schema": request.schema}
            options["response_format"][kind] = schema
        try:
            return self._client.chat.completions.with_raw_response.create(**options).text
        except openai.APIStatusError as error:
            status, said = error.status_code, self._without_key(error.response.text)
            if kind and (status in (400, 422) or re.search("response_format|json_schema", said)):
                del self._formats[0]
                return self._post(request)
            said = "".join(filter(str.isprintable, shortened(said)))
            fault = f"answered {status}: {said} {_REMEDIES.get(status, '')}".strip()
        except openai.APITimeoutError:
            fault = f"did not answer in time, in {TRIES} tries."
        except openai.APIConnectionError:
            fault = "cannot be reached. Check the address, and that the server is running."
        raise IntentoryError(f"The LLM's server at {self.host} {fault} Nothing was decided.")

    @cached_property
    def _client(self) -> "OpenAI":
        import openai

        # Texts go to the address that was given, and a local one needs no proxy.
        http = openai.DefaultHttpxClient(follow_redirects=False, trust_env=self.host not in _LOCAL)
        return openai.OpenAI(
            base_url=self._url,
            api_key=self._key or "none",
            max_retries=TRIES - 1,
            timeout=openai.Timeout(SECONDS, connect=10),
            http_client=http,
        )

    def _without_key(self, text: str) -> str:
        """A server may echo the key. A short key is a dummy, and may be an ordinary word."""
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text


def _parsed(content: str, request: Request[Reply]) -> Reply:
    """The JSON may follow the model's thoughts, and stand in prose or in a code block."""
    content = content.rpartition("</think>")[2]
    content = content[content.find("{") : content.rfind("}") + 1]
    try:
        reply = request.reply.model_validate_json(content)
    except ValueError:
        raise Unusable("it is not JSON of the form that was asked for") from None
    if isinstance(reply, Answers):
        reply.answers = [each for each in reply.answers if 1 <= each.id <= request.messages]
        if 2 * len({each.id for each in reply.answers}) < request.messages:
            raise Unusable("it answers less than half of the messages")
    return reply
