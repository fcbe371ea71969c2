"""Short texts to vectors.

This is the base model with 8-bit weights, run by onnxruntime: it starts in a tenth of a second, where importing
torch and sentence-transformers takes longer than reading a report.
"""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from index.base_model import SEARCH_MODEL, SEARCH_WEIGHTS, model_folder

Vectors = NDArray[np.float32]

DIMENSIONS = 384
LABEL_TOKENS = 20  # a heading has said what it is about by then
BATCH_TOKENS = 256  # larger batches fall out of the processor's cache, and run slower
_LOADING = threading.Lock()


@cache
def _load() -> tuple[Any, Any]:
    import onnxruntime
    from tokenizers import Tokenizer

    folder = model_folder(SEARCH_MODEL)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return tokenizer, onnxruntime.InferenceSession(folder / SEARCH_WEIGHTS, options, ["CPUExecutionProvider"])


def encode(texts: Sequence[str], most_tokens: int = LABEL_TOKENS, threads: int = 1) -> Vectors:
    """A unit vector for each text."""
    with _LOADING:
        tokenizer, session = _load()
    by_length: dict[int, dict[tuple[int, ...], list[int]]] = {}
    for at, text in enumerate(texts):
        ids = tokenizer.encode(text[: 10 * most_tokens].encode("utf-8", "replace").decode()).ids
        kept = (*ids[:-1][: most_tokens - 1], ids[-1])
        by_length.setdefault(len(kept), {}).setdefault(kept, []).append(at)
    vectors = np.zeros((len(texts), DIMENSIONS), np.float32)

    def encode_all(length: int) -> None:
        """Texts of one length need no padding."""
        distinct, size = list(by_length[length]), max(1, BATCH_TOKENS // length)
        for start in range(0, len(distinct), size):
            batch = distinct[start : start + size]
            tokens = np.array(batch, np.int64)
            inputs = {
                "input_ids": tokens,
                "attention_mask": np.ones_like(tokens),
                "token_type_ids": np.zeros_like(tokens),
            }
            for kept, vector in zip(batch, session.run(None, inputs)[0].mean(axis=1), strict=True):
                vectors[by_length[length][kept]] = vector

    with ThreadPoolExecutor(threads) as pool:
        list((pool.map if threads > 1 else map)(encode_all, sorted(by_length, reverse=True)))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors
