"""Time `sealbook detect` beside Presidio on the same texts, on Linux or macOS.

Each FILE is JSON Lines with a "text" field, plain or compressed. Presidio's time
leaves out its start and is the better of its two modes, one text at a time and in
batches. Sealbook's time is the whole process: start, parsing and JSON output.
"""

import argparse
import gzip
import json
import logging
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from presidio_analyzer import BatchAnalyzerEngine
from presidio_engine import analyzer


def sample(paths: list[Path], characters: int) -> list[str]:
    """Draw about as many characters from each file."""
    texts = []
    for path in paths:
        with (gzip.open if path.suffix == ".gz" else open)(
            path, "rt", encoding="utf-8"
        ) as file:
            pool = [json.loads(line)["text"] for line in file]
        random.Random(0).shuffle(pool)
        size = 0
        for text in pool:
            if size >= characters / len(paths):
                break
            texts.append(text)
            size += len(text)
    return texts


def presidio_rate(language: str, texts: list[str]) -> float:
    """Return Presidio's characters per CPU-second."""
    engine = analyzer(language)
    engine.analyze(texts[0], language)
    start = time.process_time()
    for text in texts:
        engine.analyze(text, language)
    single = time.process_time() - start
    BatchAnalyzerEngine(engine).analyze_iterator(texts, language, batch_size=32)
    batched = time.process_time() - start - single
    return sum(map(len, texts)) / min(single, batched)


def run(command: list[str], cores: int) -> tuple[float, float, float]:
    """Return a command's seconds to its first line, seconds in all, and CPU seconds."""
    start = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, env=os.environ | {"GOMAXPROCS": str(cores)}
    ) as process:
        assert process.stdout
        process.stdout.readline()
        first = time.perf_counter() - start
        while process.stdout.read(1 << 20):
            pass
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    return first, time.perf_counter() - start, usage.ru_utime + usage.ru_stime


def report(sealbook: str, language: str, texts: list[str], repeat: int) -> None:
    peer = presidio_rate(language, texts)
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl", encoding="utf-8") as file:
        # Each copy is made different, so that no cache can serve it.
        for copy in range(repeat):
            file.writelines(
                json.dumps({"text": text + " " * copy}, ensure_ascii=False) + "\n"
                for text in texts
            )
        file.flush()
        command = [sealbook, "detect", "--json", "--text-field", "text", file.name]
        rounds = [(*run(command, 1), *run(command, 2)) for _ in range(3)]
    _, one_core, _, first, two_cores, cpu = map(
        statistics.median, zip(*rounds, strict=True)
    )
    rate = repeat * sum(map(len, texts)) / cpu
    print(
        f"{language:10}{peer:10,.0f}{rate:12,.0f}{rate / peer:8.1f}{one_core / two_cores:12.2f}{1000 * first:11.0f}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sealbook", default="sealbook", help="the program to time")
    parser.add_argument("--en", type=Path, nargs="+", default=[], metavar="FILE")
    parser.add_argument("--zh", type=Path, nargs="+", default=[], metavar="FILE")
    parser.add_argument(
        "--characters",
        type=int,
        default=60_000,
        help="how much Presidio reads in each language",
    )
    parser.add_argument(
        "--repeat", type=int, default=40, help="how many times as much Sealbook reads"
    )
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    print(
        "Characters per CPU-second; speed on two cores over one; milliseconds to the first result"
    )
    print(
        f"{'language':10}{'Presidio':>10}{'Sealbook':>12}{'ratio':>8}{'two cores':>12}{'first, ms':>11}"
    )
    for language, paths in (("en", args.en), ("zh", args.zh)):
        if paths:
            report(args.sealbook, language, sample(paths, args.characters), args.repeat)


if __name__ == "__main__":
    main()
