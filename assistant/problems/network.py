"""Reads a problem: which quantity each number is, what is asked for, and whether it is a problem at all."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from assistant.glossary.quantities import quantities
from assistant.language.words import content_words
from assistant.models.decoder import NEVER, rows_of
from assistant.models.encoder import half_precision, pretrained_encoder
from assistant.models.lexicon import shared_lexicon
from assistant.problems.by_formulas import ASPECTS
from assistant.problems.decoder import WIDTH, Decoder
from assistant.problems.features import MARK_ROWS, Batch
from assistant.problems.working import MODES
from assistant.units import DAYS, MONTHS, TIMES, YEARS
from index.report import NUMBER, RATIO

# A question is for the report alone; a whole problem; new values for the last problem; a further question on the last
# answer; or a problem that needs a figure from the report.
REPORT, PROBLEM, REVISION, FURTHER, MIXED = KINDS = ("report", "problem", "revision", "further", "mixed")
ANSWER_UNITS = ("money", RATIO, TIMES, NUMBER, YEARS, MONTHS, DAYS)
FROZEN_LAYERS = 2  # these and the embeddings stay as pretrained, and out of the shipped weights
REACH = 12  # words; beyond it, how far a name is from its number no longer matters
NAME_GAIN = 5  # lets the weight of a name that matches exactly be learned in a few steps


class Read(NamedTuple):
    """Logits. Where there is a row for each number, what is asked for comes before them."""

    kind: Tensor
    quantity: Tensor  # the last column is for something that the glossary does not have
    naming: Tensor  # over the words: those that name it
    mode: Tensor
    used: Tensor
    replaces: Tensor  # for each number, over the numbers
    aspect: Tensor
    unit: Tensor
    several: Tensor  # whether more than one thing is asked for
    reported: Tensor  # for each word, whether it helps to name a report's figure
    words: Tensor  # these two are vectors, for the decoder
    figures: Tensor


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = pretrained_encoder(hidden_dropout_prob=0)
        for frozen in (self.encoder.embeddings, self.encoder.encoder.layer[:FROZEN_LAYERS]):
            frozen.requires_grad_(False)
        size = self.encoder.config.hidden_size
        self.marks = nn.Embedding(MARK_ROWS[-1], size)
        self.read = nn.Sequential(nn.Dropout(0.1), nn.Linear(size, WIDTH), nn.LayerNorm(WIDTH))
        self.seek, self.distance = nn.Linear(WIDTH, WIDTH), nn.Embedding(2 * REACH + 2, 1)
        self.figure = nn.Sequential(
            nn.Linear(3 * WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, WIDTH), nn.LayerNorm(WIDTH)
        )
        self.own, self.by_name = nn.Embedding(len(quantities()) + 1, WIDTH), nn.Linear(size, WIDTH)
        self.per_figure, self.replacing = nn.Linear(WIDTH, len(MODES) + 2), nn.Linear(WIDTH, WIDTH)
        self.per_problem = nn.Linear(2 * WIDTH, len(KINDS) + len(ASPECTS) + len(ANSWER_UNITS) + 1)
        self.reported, self.decoder = nn.Linear(WIDTH, 1), Decoder()
        for table in (self.marks, self.own, self.distance):
            nn.init.zeros_(table.weight)
        self.name_vectors = _name_vectors()

    def forward(self, batch: Batch) -> Read:
        words, present = self.read(rows_of(self._encode(batch), batch.words)), batch.words >= 0
        places = nn.functional.pad(batch.numbers, (1, 0))
        anchors = rows_of(words, places)
        apart = (torch.arange(words.shape[1]) - places[..., None]).clamp(-REACH, REACH) + REACH
        apart[:, 0] = 2 * REACH + 1
        naming = self.seek(anchors) @ words.mT / WIDTH**0.5 + NAME_GAIN * self.distance(apart)[..., 0]
        naming = naming.masked_fill(~present[:, None], NEVER)
        attention = naming.softmax(2)
        named = attention @ words
        figures = self.figure(torch.cat([anchors, named, named[:, :1] * named], 2))
        mode, used, trust = self.per_figure(figures).split([len(MODES), 1, 1], 2)
        matching = nn.functional.pad(attention @ batch.names, (0, 1))
        meanings = self.own.weight + self.by_name(self.name_vectors)
        quantity = figures @ meanings.T / 2 + NAME_GAIN * (1 + trust) * matching
        replaces = self.replacing(figures[:, 1:]) @ figures[:, 1:].mT / WIDTH**0.5
        overall = self.per_problem(torch.cat([figures[:, 0], words.masked_fill(~present[..., None], NEVER).amax(1)], 1))
        kind, aspect, unit, several = overall.split([len(KINDS), len(ASPECTS), len(ANSWER_UNITS), 1], 1)
        per_number = (mode[:, 1:], used[:, 1:, 0], replaces.masked_fill(batch.numbers[:, None] < 0, NEVER))
        reported = self.reported(words)[..., 0]
        return Read(kind, quantity, naming, *per_number, aspect, unit, several[:, 0], reported, words, figures)

    def _encode(self, batch: Batch) -> Tensor:
        states, mask = self.encoder.embeddings(input_ids=batch.pieces), (batch.pieces == 0)[:, None, None] * NEVER
        with half_precision(self.training):
            for depth, layer in enumerate(self.encoder.encoder.layer):
                if depth == FROZEN_LAYERS:
                    chosen = nn.functional.one_hot(batch.marks, MARK_ROWS[-1]).sum(2).float()
                    states = states + chosen @ self.marks.weight
                states = layer(states, mask)
        encoded: Tensor = states.float()
        return encoded


def _name_vectors() -> Tensor:
    """What each quantity's names mean to the base model, so that one added to the glossary needs no training."""
    lexicon = shared_lexicon()
    vectors = np.array(
        [
            np.mean([lexicon.vector(word) for name in quantity.said for word in content_words(name)], 0)
            for quantity in quantities().values()
        ]
    )
    vectors -= vectors.mean(0)
    return nn.functional.pad(nn.functional.normalize(torch.from_numpy(vectors)), (0, 0, 0, 1)) * 3
