"""Words as the base model knows them: their pieces and their static vectors."""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

from index.base_model import model_folder

Floats = NDArray[np.float32]
CACHED_WORDS = 50_000
START, MASK, UNKNOWN = "[CLS]", "[MASK]", "[UNK]"


class Lexicon:
    def __init__(self) -> None:
        self._tokenizer = Tokenizer.from_file(str(model_folder() / "tokenizer.json"))
        self._tokenizer.no_padding()
        with safe_open(model_folder() / "model.safetensors", "numpy") as weights:
            self._table: Floats = weights.get_tensor("embeddings.word_embeddings.weight")
        self.pieces = lru_cache(CACHED_WORDS)(self._pieces)
        self.vector = lru_cache(CACHED_WORDS)(self._vector)

    def __contains__(self, word: object) -> bool:
        """Whether it is an ordinary word, or the plural of one."""
        return isinstance(word, str) and any(self._tokenizer.token_to_id(w) for w in (word, word.removesuffix("s")))

    def _pieces(self, word: str) -> list[int]:
        return self._tokenizer.encode(word, add_special_tokens=False).ids or self.pieces(UNKNOWN)

    def _vector(self, word: str) -> Floats:
        mean: Floats = self._table[self.pieces(word)].mean(0)
        return mean / np.linalg.norm(mean)


@cache
def shared_lexicon() -> Lexicon:
    return Lexicon()
