"""`serve` under a bounded load on loopback, against a hand-made server, and across model swaps."""

import asyncio
import json
import os
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np

import intentory
from benchmarks.common import COMMAND, ROOT, parser, print_table, read

SWAPS = 3


@contextmanager
def server(command, stdin=""):
    """Start a server that prints its address. Yields its process and port."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    # Each server chooses its own threads, whatever the caller's shell says.
    env = {name: value for name, value in os.environ.items() if not name.endswith("_THREADS")}
    with subprocess.Popen(list(map(str, command)), env=env, **pipes) as process:
        try:
            process.stdin.write(stdin)
            process.stdin.close()
            yield process, urlsplit(process.stdout.readline().split()[-1]).port
        finally:
            process.terminate()


async def load(port, path, texts, connections, requests, seconds=600, seen=None):
    """Each connection asks again as soon as it is answered. Returns latencies and failures."""
    bodies = [json.dumps({"text": text}).encode() for text in texts]
    head = f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n".encode()
    numbers, latencies, failures = iter(range(requests)), [], []
    deadline = time.perf_counter() + seconds

    async def connection():
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for number in numbers:
            body, start = bodies[number % len(bodies)], time.perf_counter()
            if start > deadline:
                break
            try:
                writer.write(b"%sContent-Length: %d\r\n\r\n%s" % (head, len(body), body))
                headers = (await reader.readuntil(b"\r\n\r\n")).lower()
                size = int(headers.split(b"content-length:")[1].split()[0])
                answer = json.loads(await reader.readexactly(size))
            except (OSError, EOFError):
                failures.append(number)
                reader, writer = await asyncio.open_connection("127.0.0.1", port)
                continue
            if headers.split()[1] != b"200" or "intent" not in answer:
                failures.append(number)
                continue
            latencies.append(time.perf_counter() - start)
            if seen is not None:
                seen[answer["model"]] += 1
        writer.close()

    await asyncio.gather(*(connection() for _ in range(connections)))
    return latencies, len(failures)


def usage(process):
    """CPU seconds so far, and the peak resident MB."""
    ticks = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    peak = Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), int(peak) * 1024 / 1e6


def speed(name, process, port, path, texts, seconds):
    asyncio.run(load(port, path, texts, 4, 50))  # warm
    for connections in (1, 32):
        before, start = usage(process)[0], time.perf_counter()
        latencies, failed = asyncio.run(load(port, path, texts, connections, 50_000, seconds))
        rate = len(latencies) / (time.perf_counter() - start)
        cpu, peak = usage(process)
        p50, p99 = np.percentile(latencies, [50, 99]) * 1000
        cost = (cpu - before) / len(latencies) * 1000
        figures = (f"{rate:,.0f}", f"{p50:.1f}", f"{p99:.1f}", f"{cost:.2f}", f"{peak:.0f}")
        yield name, connections, *figures, failed


async def swapping(port, model, folder, texts, requests):
    seen = Counter()
    traffic = asyncio.create_task(load(port, "/predict", texts, 32, requests, seen=seen))
    for swap in range(1, SWAPS + 1):
        while not traffic.done() and (
            seen.total() < swap * requests / (SWAPS + 1) or len(seen) < swap
        ):
            await asyncio.sleep(0.05)
        await asyncio.to_thread(model.save, folder)
    return *await traffic, seen


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--seconds", type=float, default=6, help="of load for each row")
    arguments.add_argument("--requests", type=int, default=50_000, help="across the swaps")
    arguments.add_argument("--model", help="one trained on BANKING77 already")
    given = arguments.parse_args()
    train = read(given.data, "banking77", "train", "dev")
    texts = read(given.data, "banking77", "test")["text"].shuffle(0).to_list()
    model = intentory.load(given.model) if given.model else intentory.train(train, encoder="small")
    # Logistic regression answers as quickly whatever it was fitted on.
    few = train.group_by("label").head(10)
    job = json.dumps({"texts": few["text"].to_list(), "labels": few["label"].to_list()})

    with tempfile.TemporaryDirectory() as scratch:
        model.save(folder := Path(scratch) / "model")
        with server([*COMMAND, "serve", folder, "--port", 0]) as (process, port):
            rows = list(speed("intentory", process, port, "/predict", texts, given.seconds))
            latencies, failed, seen = asyncio.run(
                swapping(port, model, folder, texts, given.requests)
            )
            peak = usage(process)[1]
    with server([given.peers, ROOT / "benchmarks/peers/fastapi_server.py"], job) as (process, port):
        for name, path in [("Peer, `def`", "/def"), ("Peer, `async def`", "/async")]:
            rows += speed(name, process, port, path, texts, given.seconds)

    header = ["Server", "Connections", "Requests/s", "p50 ms", "p99 ms", "CPU ms a request"]
    print_table([*header, "Peak MB", "Failed"], rows)
    p99 = np.percentile(latencies, 99) * 1000
    row = (given.requests, len(latencies), failed, len(seen) - 1, f"{p99:.1f}", f"{peak:.0f}")
    print_table(["Requests", "Answered", "Failed", "Swaps seen", "p99 ms", "Peak MB"], [row])


if __name__ == "__main__":
    main()
