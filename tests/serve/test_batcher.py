import asyncio
from concurrent.futures import ThreadPoolExecutor

from intentory.web.serve.batcher import Batcher


def ask(*requests):
    """The answer to each of these concurrent requests, and the batches that were run."""
    batches = []

    def work(texts, threshold):
        batches.append(texts)
        if "bad" in texts:
            raise ValueError("bad")
        return [(text, threshold) for text in texts]

    async def together():
        with ThreadPoolExecutor(1) as thread:
            batcher = Batcher(work, thread)
            asked = (batcher.answer(*request) for request in requests)
            return await asyncio.gather(*asked, return_exceptions=True)

    return asyncio.run(together()), batches


def test_concurrent_requests_share_a_batch_but_not_a_threshold():
    answers, batches = ask((["a"], None), (["b", "c"], None), (["d"], 0.5))
    assert answers == [[("a", None)], [("b", None), ("c", None)], [("d", 0.5)]]
    assert batches == [["a", "b", "c"], ["d"]]


def test_a_short_request_does_not_wait_for_a_long_one():
    long = [str(number) for number in range(1000)]
    answers, batches = ask((long, None), (["short"], None))
    assert [text for text, _ in answers[0]] == long
    assert "short" in batches[0]
    assert len(batches[0]) < 100


def test_a_failure_stays_with_its_request():
    (first, failed, last), _ = ask((["a"], None), (["bad"], None), (["c"], None))
    assert (first, last) == ([("a", None)], [("c", None)])
    assert isinstance(failed, ValueError)
