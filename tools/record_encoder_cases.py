"""Records what the publishers' own stack makes of tests/data/encoder/texts.json.

For each model it writes tests/data/encoder/<model>.jsonl, one line a text: the token ids from
`tokenizers`, and the vector from `sentence-transformers` in float32, times 10,000 and rounded.

    pip install sentence-transformers
    python tools/record_encoder_cases.py
"""

import json
from pathlib import Path

import torch
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer

DATA = Path(__file__).resolve().parent.parent / "tests" / "data" / "encoder"

# Name, repository, commit and token limit, as in src/encoder.
MODELS = [
    (
        "granite",
        "ibm-granite/granite-embedding-97m-multilingual-r2",
        "d0638e6c9b1f30388df3fd3187951b547c422883",
        512,
    ),
    (
        "minilm",
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        128,
    ),
]


def record(repository: str, commit: str, limit: int, texts: dict[str, str]) -> list[str]:
    tokenizer = Tokenizer.from_pretrained(repository, revision=commit)
    tokenizer.no_truncation()
    model = SentenceTransformer(
        repository, revision=commit, device="cpu", model_kwargs={"dtype": torch.float32}
    )
    model.max_seq_length = limit
    lines = []
    for name, text in texts.items():
        vector = model.encode(text, normalize_embeddings=True).tolist()
        case = {
            "name": name,
            "ids": tokenizer.encode(text).ids,
            "vector": [round(x * 10_000) for x in vector],
        }
        lines.append(json.dumps(case, separators=(",", ":")) + "\n")
    return lines


def main() -> None:
    texts = json.loads((DATA / "texts.json").read_text(encoding="utf-8"))
    for name, repository, commit, limit in MODELS:
        (DATA / f"{name}.jsonl").write_text("".join(record(repository, commit, limit, texts)))


if __name__ == "__main__":
    main()
