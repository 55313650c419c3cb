"""Write the cases on which the scores of model/corpus must equal seqeval's.

usage: seqeval_scores.py > model/corpus/testdata/seqeval.json

Tags are drawn at random, so most cases hold ill-formed sequences too.
"""

import json
import random

from seqeval.metrics import f1_score, precision_score, recall_score


def case(rng: random.Random, positions: str) -> dict[str, object]:
    tags = ["O"] * 3 + [f"{position}-{label}" for position in positions for label in ("A", "B")]
    gold = [rng.choices(tags, k=rng.randint(1, 14)) for _ in range(4)]
    predicted = [[tag if rng.random() < 0.8 else rng.choice(tags) for tag in sentence] for sentence in gold]
    return {
        "gold": [" ".join(sentence) for sentence in gold],
        "predicted": [" ".join(sentence) for sentence in predicted],
        "precision": precision_score(gold, predicted),
        "recall": recall_score(gold, predicted),
        "f1": f1_score(gold, predicted),
    }


def main() -> None:
    rng = random.Random(1)
    cases = [json.dumps(case(rng, positions)) for positions in ("BI", "BIES") for _ in range(15)]
    print("[\n" + ",\n".join(cases) + "\n]")


if __name__ == "__main__":
    main()
