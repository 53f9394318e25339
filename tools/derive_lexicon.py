"""Derives data/lexicon.bin: for words of many languages, the nearest English words.

usage: derive_lexicon.py OUTPUT

Needs torch, transformers, numpy, snowballstemmer and xxhash, and about five minutes.

The words are the word-initial tokens of multilingual MiniLM. Each is described by two vectors, its
row in the input table and the model's output for it alone; together they did better than either.
The English words are those of BERT's uncased vocabulary.
"""

import re
import struct
import sys
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import snowballstemmer
import torch
import xxhash
from transformers import AutoModel, AutoTokenizer

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MODEL_COMMIT = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
ENGLISH = "google-bert/bert-base-uncased"
ENGLISH_COMMIT = "86b5e0934494bd15c9632b12f734a8a67f723594"
STOP_WORDS = Path(__file__).resolve().parent.parent / "data/stop-words-en.txt"

NEIGHBOURS = 16
LEAST_SIMILARITY = 0.35  # what src/search/match.cpp counts for nothing
BATCH = 512

Matrix = np.ndarray[Any, np.dtype[np.float32]]
Neighbours = dict[str, list[tuple[float, int]]]


def fold(word: str) -> str:
    """As src/search/words.cpp does."""
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(c for c in letters if not unicodedata.combining(c)).replace("ı", "i")


def source_words(vocabulary: dict[str, int]) -> list[tuple[str, int]]:
    """Latin and Cyrillic words, and the single and paired ideograms that a query is cut into."""
    found = []
    for piece, token in sorted(vocabulary.items(), key=lambda item: item[1]):
        word = fold(piece.lstrip("▁"))
        spaced = piece.startswith("▁") and re.fullmatch("[a-z]{3,}|[а-я]{3,}", word)
        if spaced or re.fullmatch("[\u4e00-\u9fff]{1,2}", word):
            found.append((word, token))
    return found


def english_words() -> list[str]:
    vocabulary = AutoTokenizer.from_pretrained(ENGLISH, revision=ENGLISH_COMMIT).get_vocab()
    stop_words = set(STOP_WORDS.read_text().split())
    words = sorted(vocabulary, key=lambda word: vocabulary[word])
    return [word for word in words if re.fullmatch("[a-z]{3,}", word) and word not in stop_words]


def outputs(model: torch.nn.Module, texts: Sequence[list[int]]) -> Matrix:
    """Mean-pooled outputs. Texts of one length go together, so none needs padding."""
    vectors = np.zeros((len(texts), 384), np.float32)
    for length in {len(text) for text in texts}:
        rows = [row for row, text in enumerate(texts) if len(text) == length]
        for start in range(0, len(rows), BATCH):
            batch = rows[start : start + BATCH]
            with torch.inference_mode():
                states = model(torch.tensor([texts[row] for row in batch])).last_hidden_state
            vectors[batch] = states.float().mean(1).numpy()
    return vectors


def joined(inputs: Matrix, pooled: Matrix) -> Matrix:
    """Unit vectors whose dot product is the mean of the two cosines."""
    halves = [half / np.linalg.norm(half, axis=1, keepdims=True) for half in (inputs, pooled)]
    return np.asarray(np.hstack(halves) / np.sqrt(2), np.float32)


def nearest(words: Sequence[str], vectors: Matrix, english: Sequence[str], targets: Matrix) -> Neighbours:
    """For each word, the nearest English words, one for each stem."""
    stems = snowballstemmer.stemmer("english").stemWords(english)
    by_stem: dict[str, dict[str, tuple[float, int]]] = {}
    for start in range(0, len(words), BATCH):
        for word, cosines in zip(words[start:], vectors[start : start + BATCH] @ targets.T, strict=False):
            best = by_stem.setdefault(word, {})
            for target in np.flatnonzero(cosines > LEAST_SIMILARITY).tolist():
                best[stems[target]] = max(best.get(stems[target], (0.0, 0)), (float(cosines[target]), target))
    return {word: sorted(best.values(), reverse=True)[:NEIGHBOURS] for word, best in by_stem.items() if best}


def string_table(strings: Sequence[str]) -> list[bytes]:
    """The three sections of src/util/sections.hpp."""
    encoded = [string.encode() for string in strings]
    slots = np.zeros(1 << int(len(encoded) * 1.25).bit_length(), "<u4")
    for number, string in enumerate(encoded, 1):
        slot = xxhash.xxh3_64_intdigest(string) % len(slots)
        while slots[slot]:
            slot = (slot + 1) % len(slots)
        slots[slot] = number
    return [b"".join(encoded), np.cumsum([len(s) for s in encoded], dtype="<u4").tobytes(), slots.tobytes()]


def serialise(neighbours: Neighbours, english: Sequence[str]) -> bytes:
    """Sections as in src/util/sections.hpp, in the order that src/search/word_lists.cpp reads them."""
    entries = [entry for entries in neighbours.values() for entry in entries]
    sections = [
        *string_table(list(neighbours)),
        *string_table(english),
        np.cumsum([len(entries) for entries in neighbours.values()], dtype="<u4").tobytes(),
        np.array([target for _, target in entries], "<u2").tobytes(),
        bytes(min(255, round(255 * cosine)) for cosine, _ in entries),
    ]
    file = b""
    for section in sections:
        file += bytes(-(len(file) + 8) % 64) + struct.pack("<Q", len(section)) + section
    return file


def main(output: str) -> None:
    tokenizer = AutoTokenizer.from_pretrained(MODEL, revision=MODEL_COMMIT)
    model = AutoModel.from_pretrained(MODEL, revision=MODEL_COMMIT).eval()
    table = model.embeddings.word_embeddings.weight.detach().numpy()
    table = table - table.mean(0)
    model = model.to(torch.bfloat16)

    words, tokens = zip(*source_words(tokenizer.get_vocab()), strict=True)
    pooled = outputs(model, [[tokenizer.cls_token_id, token, tokenizer.sep_token_id] for token in tokens])
    english = english_words()
    pieces = tokenizer(english)["input_ids"]
    vectors = joined(table[list(tokens)], pooled - pooled.mean(0))
    targets = joined(
        np.array([table[p[1:-1]].mean(0) for p in pieces]), outputs(model, pieces) - pooled.mean(0)
    )
    Path(output).write_bytes(serialise(nearest(words, vectors, english, targets), english))


if __name__ == "__main__":
    main(*sys.argv[1:])
