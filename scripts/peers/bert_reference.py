"""Records what Hugging Face's transformers makes of some texts, for model/pcm's tests.

    bert_reference.py OUT            makes a tiny random tagger in OUT and records it
    bert_reference.py OUT CHECKPOINT records a published checkpoint, linked into OUT

Then: go test ./model/pcm -run Reference -reference OUT
"""

import argparse
import json
import string
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from safetensors.torch import save_file
from transformers import BertConfig, BertForTokenClassification, BertTokenizerFast

TEXTS = [
    "Ship 40 crates to Zoë Müller, Acme Ltd, Leeds.",
    "上海港务公司于2024年付款￥3,500元。",
    "İzmir\tÅngström naïve\u00a0sh\u200bip №5 … 한국 ｆｕｌｌ 😀 x\u0000y",
    "ship" * 26 + " don't e-mail a@b.org",
]
FILES = ["config.json", "tokenizer_config.json", "vocab.txt", "model.safetensors"]


def make_tiny(out: Path) -> None:
    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        "ship",
        "crate",
        "acme",
        "##ller",
    ]
    symbols = string.ascii_lowercase + string.digits
    pieces = [*words, *symbols, *("##" + s for s in symbols), *",.-'@上海公司年元。"]
    (out / "vocab.txt").write_text("\n".join(pieces) + "\n", encoding="utf-8")
    (out / "tokenizer_config.json").write_text('{"do_lower_case": true}\n')
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=12,
        num_hidden_layers=2,
        num_attention_heads=3,
        intermediate_size=20,
        max_position_embeddings=64,
        id2label={0: "O", 1: "B-ORG", 2: "I-ORG"},
    )
    torch.manual_seed(1)
    model = BertForTokenClassification(config)
    for weights in model.parameters():
        torch.nn.init.normal_(weights, std=0.5)
    model.save_pretrained(out)


def record(out: Path, texts: list[str]) -> None:
    tokenizer = BertTokenizerFast.from_pretrained(out)
    model = BertForTokenClassification.from_pretrained(out).eval()
    cases, states = [], {}
    for i, text in enumerate(texts):
        encoded = tokenizer(
            text, return_offsets_mapping=True, split_special_tokens=True
        )
        spans = [
            [len(text[:at].encode()) for at in span]
            for span in encoded["offset_mapping"]
        ]
        with torch.no_grad():
            result = model(
                torch.tensor([encoded["input_ids"]]), output_hidden_states=True
            )
        states[str(i)] = result.hidden_states[-1][0].contiguous()
        tags = [
            model.config.id2label[int(best)] for best in result.logits[0].argmax(-1)
        ]
        cases.append(
            {
                "text": text,
                "ids": encoded["input_ids"][1:-1],
                "spans": spans[1:-1],
                "tags": tags[1:-1],
            }
        )
    save_file(
        states, out / "reference.safetensors", metadata={"cases": json.dumps(cases)}
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("checkpoint", nargs="?")
    parser.add_argument("--texts", type=Path, help="more texts, one a line")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    if args.checkpoint:
        cached = Path(snapshot_download(args.checkpoint, allow_patterns=FILES))
        for name in FILES:
            (args.out / name).symlink_to(cached / name)
    else:
        make_tiny(args.out)
    record(
        args.out,
        TEXTS
        + (args.texts.read_text(encoding="utf-8").splitlines() if args.texts else []),
    )


if __name__ == "__main__":
    main()
