"""Time POST /analyze on two running services in turn, with wrk and the same requests.

Each FILE is JSON Lines with a "text" field, plain or compressed. Start both
services first, each with all cores: an idle one costs the other nothing.
"""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
from pathlib import Path

from presidio_speed import sample

CYCLE_THROUGH_BODIES = """
local requests, next = {}, 0
function init(args)
  for body in io.lines(args[1]) do
    requests[#requests + 1] = wrk.format("POST", nil, {["Content-Type"] = "application/json"}, body)
  end
end
function request()
  next = next % #requests + 1
  return requests[next]
end
"""


def rate(url: str, script: Path, bodies: Path, seconds: int) -> float:
    """Return the requests a second that a service answers, all of them with success."""
    command = ["wrk", "-t1", "-c16", f"-d{seconds}s", "--timeout", "30s", "-s", str(script), f"{url}/analyze", "--", str(bodies)]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    found = re.search(r"Requests/sec:\s+(\S+)", output)
    if found is None or "Non-2xx" in output:
        raise SystemExit(f"{url} failed:\n{output}")
    return float(found[1])


def main() -> None:
    """Print each round, and the median of their ratios."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sealbook", required=True, metavar="URL")
    parser.add_argument("--presidio", required=True, metavar="URL")
    parser.add_argument("--language", default="en")
    parser.add_argument("--seconds", type=int, default=6)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    args = parser.parse_args()

    texts = [text for text in sample(args.files, 500_000) if text]
    print(f"{len(texts)} texts of {statistics.mean(map(len, texts)):.0f} characters on average")
    with tempfile.TemporaryDirectory() as folder:
        script, bodies = Path(folder, "bodies.lua"), Path(folder, "bodies.jsonl")
        script.write_text(CYCLE_THROUGH_BODIES)
        bodies.write_text("".join(json.dumps({"text": text, "language": args.language}) + "\n" for text in texts))
        for url in (args.presidio, args.sealbook):
            rate(url, script, bodies, 1)  # warms it up
        ratios = []
        for _ in range(args.rounds):
            ours, theirs = (rate(url, script, bodies, args.seconds) for url in (args.sealbook, args.presidio))
            ratios.append(ours / theirs)
            print(f"Sealbook {ours:.0f}/s, Presidio {theirs:.1f}/s: {ratios[-1]:.1f} times")
    print(f"median {statistics.median(ratios):.1f} times")


if __name__ == "__main__":
    main()
