"""Time PyTorch's training step on the networks and the batch of BenchmarkStep in model/ner.

usage: torch_step.py [THREADS]

The sentences are of one length, so that PyTorch needs no padding or packing and
takes its fastest LSTM. The CRF is the usual forward algorithm under autograd.
"""

import sys
import time

import torch
from torch import Tensor, nn

SENTENCES, LENGTH, CHARACTERS, TAGS = 32, 32, 3000, 33
EMBEDDING, HIDDEN, DROPOUT = 100, 128, 0.3
WARMUP, STEPS = 20, 150


def crf_loss(scores: Tensor, tags: Tensor, transitions: Tensor) -> Tensor:
    gold = scores.gather(2, tags.unsqueeze(2)).sum() + transitions[tags[:-1], tags[1:]].sum()
    alpha = scores[0]
    for step in scores[1:].unbind():
        alpha = torch.logsumexp(alpha.unsqueeze(2) + transitions, 1) + step
    return (torch.logsumexp(alpha, 1).sum() - gold) / tags.numel()


def milliseconds_a_step(crf: bool) -> float:
    embedding = nn.Embedding(CHARACTERS, EMBEDDING)
    lstm = nn.LSTM(EMBEDDING, HIDDEN, bidirectional=True)
    output = nn.Linear(2 * HIDDEN, TAGS)
    transitions = nn.Parameter(torch.zeros(TAGS, TAGS))
    dropout = nn.Dropout(DROPOUT)
    parameters = [*embedding.parameters(), *lstm.parameters(), *output.parameters(), transitions]
    optimizer = torch.optim.Adam(parameters, lr=0.004, fused=True)
    started = 0.0
    for step in range(WARMUP + STEPS):
        if step == WARMUP:
            started = time.perf_counter()
        characters = torch.randint(CHARACTERS, (LENGTH, SENTENCES))
        tags = torch.randint(TAGS, (LENGTH, SENTENCES))
        scores = output(dropout(lstm(dropout(embedding(characters)))[0]))
        if crf:
            loss = crf_loss(scores, tags, transitions)
        else:
            loss = nn.functional.cross_entropy(scores.flatten(0, 1), tags.flatten())
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
    return (time.perf_counter() - started) * 1000 / STEPS


def main() -> None:
    if len(sys.argv) > 1:
        torch.set_num_threads(int(sys.argv[1]))
    print(f"PyTorch {torch.__version__}, {torch.get_num_threads()} threads")
    for name, crf in (("bilstm", False), ("bilstm-crf", True)):
        print(f"{name:12}{milliseconds_a_step(crf):7.2f} ms/step")


if __name__ == "__main__":
    main()
