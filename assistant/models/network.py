"""The pointer network: an encoder reads the dialogue, and a small decoder chooses moves and points at candidates."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from assistant.candidates.situation import Mode
from assistant.models.batch import Batch
from assistant.models.decoder import INTENTS, NEVER, WIDTH, Chances, Decoder, Senses, rows_of
from assistant.models.encoder import half_precision, pretrained_encoder
from assistant.models.features import READ_TURNS
from assistant.models.frames import CUE_BUCKETS, Frames, Integers
from assistant.models.lexicon import MASK, shared_lexicon
from assistant.models.relations import Marks

CUE_WIDTH, CUE_DROPOUT = 24, 0.2
AIM_WIDTH, AFFINITY_GAIN = 96, 6
# These stay as pretrained, which makes training a fifth faster and keeps them out of the shipped weights.
FROZEN = ("encoder.embeddings.", "encoder.encoder.layer.0.", "encoder.encoder.layer.1.")


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = pretrained_encoder()
        for name, weight in self.named_parameters():
            weight.requires_grad = not name.startswith(FROZEN)
        size = self.encoder.config.hidden_size
        self.read = nn.Sequential(nn.Dropout(0.1), nn.Linear(size, WIDTH), nn.LayerNorm(WIDTH))
        self.cues, self.cued = nn.Embedding(CUE_BUCKETS, CUE_WIDTH), nn.Linear(CUE_WIDTH, WIDTH)
        self.intent, self.decoder = nn.Linear(2 * WIDTH, INTENTS), Decoder(size)
        self.aim = nn.Sequential(nn.Linear(size, AIM_WIDTH), nn.GELU(), nn.Linear(AIM_WIDTH, size, bias=False))
        # A second opinion on filings. It cannot learn a company's labels by heart, so it errs in other places.
        self.checker = Decoder(None)
        nn.init.zeros_(self.cues.weight)

    @property
    def device(self) -> torch.device:
        return self.cues.weight.device

    def encode(self, turns: Sequence[Frames], hidden: Sequence[Marks] = ()) -> list[Tensor]:
        """For each word, its part in the question and then the gist that it aims at.

        No turn attends to a later one, so the turns of a conversation share one pass.

        `hidden` marks, for each turn, the words to keep from the encoder.
        """
        passes: list[int] = []
        chosen = []
        for at, turn in reversed(list(enumerate(turns))):
            if not passes or turns[passes[-1]].pieces[: len(turn.pieces)] != turn.pieces:
                passes.append(at)
            chosen.append(len(passes) - 1)
        ids = pad_sequence([torch.tensor(turns[at].pieces) for at in passes], batch_first=True)
        for row, at in zip(ids, passes if hidden else (), strict=False):
            row[turns[at].first_pieces[hidden[at]]] = shared_lexicon().pieces(MASK)[0]
        order = pad_sequence([torch.from_numpy(turns[at].piece_turns) for at in passes], True, READ_TURNS)
        mask = ((order[:, None, :, None] < order[:, None, None, :]) * NEVER).to(self.device)
        states = self.encoder.embeddings(input_ids=ids.to(self.device))
        with half_precision(self.training):
            for layer in self.encoder.encoder.layer:
                states = layer(states, mask)
        places = [row * ids.shape[1] + turn.first_pieces for turn, row in zip(turns, chosen[::-1], strict=True)]
        states = states.float().flatten(0, 1).index_select(0, self._joined(places))
        cues = self.cues(self._joined([turn.cues for turn in turns]))
        kept = nn.functional.dropout(cues.new_ones(len(cues), 1), CUE_DROPOUT, self.training)
        aims = nn.functional.normalize(states + self.aim(states))
        said = torch.cat([self.read(states) + self.cued(cues * kept), aims], 1)
        return list(said.split([len(each) for each in places]))

    def _joined(self, numbers: Sequence[Integers]) -> Tensor:
        return torch.from_numpy(np.concatenate(numbers)).to(self.device)

    def intents(self, said: Sequence[Tensor], ages: Tensor) -> Tensor:
        """Logits for the kind of question that the last one is, from its wording alone."""
        words, now = pad_sequence([each[:, :WIDTH] for each in said], batch_first=True), ages.to(self.device) == 0
        opening = rows_of(words, now.float().argmax(1, keepdim=True))[:, 0]
        strongest = words.masked_fill(~now[..., None], NEVER).amax(1)
        logits: Tensor = self.intent(torch.cat([opening, strongest], 1))
        return logits

    def forward(self, batch: Batch, said: Sequence[Tensor], checking: bool = False) -> Chances:
        batch = batch.to(self.device)
        intents = self.intents(said, batch.ages).softmax(1).detach() * (batch.mode == Mode.FILINGS)[:, None]
        words, aims = pad_sequence(list(said), batch_first=True).tensor_split([WIDTH], 2)
        chances: Chances = (
            self.checker(batch, words, intents)
            if checking
            else self.decoder(batch, words, intents, self._senses(batch, aims))
        )
        return chances

    def _senses(self, batch: Batch, aims: Tensor) -> Senses:
        vectors = self.encoder.embeddings.word_embeddings.weight
        labels = nn.functional.embedding_bag(batch.pieces.flatten(0, 2), vectors, padding_idx=0)
        return Senses(
            nn.functional.normalize(labels).unflatten(0, batch.pieces.shape[:3]), _affinity(batch.gists, aims)
        )


def _affinity(gists: Tensor, aims: Tensor) -> Tensor:
    """R L 3 W: how much nearer each word comes to a wording's gist than to the mean one."""
    cosines = (gists.flatten(1, 2) @ aims.mT).unflatten(1, gists.shape[1:3])
    has_one = (gists[..., :1] != 0).float()
    mean = cosines.sum(1, keepdim=True) / has_one.sum(1, keepdim=True).clamp(min=1)
    return AFFINITY_GAIN * (cosines - mean) * has_one
