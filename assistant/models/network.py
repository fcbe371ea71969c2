"""The pointer network: an encoder reads the dialogue, and a small decoder chooses moves and points at candidates."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from assistant.models.batch import BEGIN, PAST_GROUPS, PICKS, POINT, Batch
from assistant.models.features import PAST_MOVES, READ_TURNS, RECENT_TURNS, SUMMARY, TAGS, TRAITS
from assistant.models.frames import CUE_BUCKETS, Frames
from assistant.models.lexicon import MASK, shared_lexicon
from assistant.models.matching import CHANNELS, COVERS, FIELDS
from assistant.models.relations import RELATIONS, Marks
from index.base_model import model_folder

WIDTH, SCORING_WIDTH = 192, 128
LEARNED_GATES, FIXED_GATES = 4, 4  # ways to weigh the dialogue's words; the fixed ones go by turn and by use
GATES = LEARNED_GATES + FIXED_GATES
NEVER = -1e4
INTENTS = 128  # room for those of the training wordings
INTENT_GAIN = 4
CUE_WIDTH, CUE_DROPOUT = 24, 0.2
# These stay as pretrained, which makes training a fifth faster and keeps them out of the shipped weights.
FROZEN = ("encoder.embeddings.", "encoder.encoder.layer.0.", "encoder.encoder.layer.1.")


def _rows(table: Tensor, numbers: Tensor) -> Tensor:
    """table[r, numbers[r, c]] for every r and c."""
    flat = numbers.clamp(min=0) + table.shape[1] * torch.arange(len(table))[:, None]
    return table.flatten(0, 1).index_select(0, flat.flatten()).unflatten(0, numbers.shape)


class Network(nn.Module):
    def __init__(self) -> None:
        from transformers import BertModel, logging

        super().__init__()
        logging.disable_progress_bar()
        logging.set_verbosity_error()
        self.encoder = BertModel.from_pretrained(
            model_folder(), add_pooling_layer=False, attention_probs_dropout_prob=0
        )
        for name, weight in self.named_parameters():
            weight.requires_grad = not name.startswith(FROZEN)
        self.read = nn.Sequential(
            nn.Dropout(0.1), nn.Linear(self.encoder.config.hidden_size, WIDTH), nn.LayerNorm(WIDTH)
        )
        self.cues, self.cued = nn.Embedding(CUE_BUCKETS, CUE_WIDTH), nn.Linear(CUE_WIDTH, WIDTH)
        self.intent, self.intended = nn.Linear(2 * WIDTH, INTENTS), nn.Linear(INTENTS, WIDTH + POINT + 1)
        self.tagged = nn.Linear(TAGS + CHANNELS, WIDTH)
        self.age, self.recency = nn.Embedding(READ_TURNS, WIDTH), nn.Embedding(READ_TURNS + 2, WIDTH)
        self.past_move, self.recent_move = nn.Embedding(len(PAST_MOVES), WIDTH), nn.Embedding(len(PAST_MOVES), 16)
        self.mode, self.action = nn.Embedding(2, WIDTH), nn.Embedding(BEGIN + 1, WIDTH)
        self.begin = nn.Linear(2 * WIDTH + 16 * RECENT_TURNS + 2 * PAST_GROUPS + SUMMARY, WIDTH)
        self.picked = nn.Linear(len(TRAITS) + WIDTH + TAGS, WIDTH)
        self.decoder = nn.GRU(WIDTH, WIDTH, batch_first=True)
        self.look, self.mix = nn.Linear(WIDTH, WIDTH), nn.Linear(2 * WIDTH, WIDTH)
        self.gates = nn.Linear(WIDTH, LEARNED_GATES * WIDTH)
        self.by_labels = nn.Linear(2 * (GATES * CHANNELS + COVERS), SCORING_WIDTH)
        self.by_period = nn.Linear(2 * GATES, SCORING_WIDTH)
        self.by_traits = nn.Linear(len(TRAITS) + PAST_GROUPS * RELATIONS, SCORING_WIDTH)
        self.by_picks, self.by_turn = nn.Linear(PICKS * RELATIONS, SCORING_WIDTH), nn.Linear(WIDTH, SCORING_WIDTH)
        self.steer, self.deep = nn.Linear(WIDTH, 3 * SCORING_WIDTH), nn.Linear(SCORING_WIDTH, SCORING_WIDTH)
        self.choose, self.dropout = nn.Linear(WIDTH, POINT + 1), nn.Dropout(0.1)
        self.on_offer = nn.Sequential(nn.Linear(SCORING_WIDTH, 64), nn.ReLU(), nn.Linear(64, POINT + 1))
        for table in (self.age, self.recency, self.past_move, self.mode):
            nn.init.normal_(table.weight, std=0.3)
        nn.init.zeros_(self.cues.weight)
        nn.init.normal_(self.intended.weight, std=0.1)

    def encode(self, turns: Sequence[Frames], hidden: Sequence[Marks] = ()) -> list[Tensor]:
        """A vector per word. No turn attends to a later one, so the turns of a conversation share one pass.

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
        mask = (order[:, None, :, None] < order[:, None, None, :]) * NEVER
        states = self.encoder.embeddings(input_ids=ids)
        with torch.autocast("cpu", torch.bfloat16, enabled=self.training and torch.cpu._is_avx512_bf16_supported()):
            for layer in self.encoder.encoder.layer:
                states = layer(states, mask)
        places = [row * ids.shape[1] + turn.first_pieces for turn, row in zip(turns, chosen[::-1], strict=True)]
        read = self.read(states.float()).flatten(0, 1).index_select(0, torch.from_numpy(np.concatenate(places)))
        cues = self.cues(torch.from_numpy(np.concatenate([turn.cues for turn in turns])))
        kept = nn.functional.dropout(torch.ones(len(cues), 1), CUE_DROPOUT, self.training)
        said: Tensor = read + self.cued(cues * kept)
        return list(said.split([len(each) for each in places]))

    def intents(self, said: Sequence[Tensor], ages: Tensor) -> Tensor:
        """Logits for the kind of question that the last one is, from its wording alone."""
        words, now = pad_sequence(list(said), batch_first=True), ages == 0
        opening = _rows(words, now.float().argmax(1, keepdim=True))[:, 0]
        strongest = words.masked_fill(~now[..., None], NEVER).amax(1)
        logits: Tensor = self.intent(torch.cat([opening, strongest], 1))
        return logits

    def forward(self, batch: Batch, said: Sequence[Tensor]) -> Tensor:
        """Log-probabilities at each step: of every move, and then of every candidate."""
        words = pad_sequence(list(said), batch_first=True)
        words = words + self.tagged(torch.cat([batch.tags, batch.match.amax(1).mT], 2))
        tokens = words + self.age(batch.ages.clamp(min=0))
        named = _rows(batch.match[:, :, [0, 1, 2, 2 * FIELDS, 2 * FIELDS + 1]].amax(2), batch.wordings)
        explained = batch.picks @ (named + _rows(batch.period_match[:, :, 0], batch.periods))
        unused = (1 - explained.cumsum(1).clamp(max=1)) * (batch.ages[:, None] == 0)
        # Scaled up so that its weights learn quickly: it is the strongest sign of what to do.
        intent = INTENT_GAIN * self.intended(self.intents(said, batch.ages).softmax(1).detach())
        intent, first_move = (intent * (1 - batch.as_printed[:, None])).split([WIDTH, POINT + 1], 1)
        state = self._decode(batch, words, tokens, explained, unused, intent)
        hidden = self._describe(batch, state, words, tokens, unused)
        shift, scale, query = self.steer(state)[:, :, None].chunk(3, 3)
        hidden = torch.relu(torch.addcmul(shift, hidden, 1 + scale))
        hidden = hidden + torch.relu(self.deep(hidden))
        scores = (hidden @ query.mT)[..., 0] / 8
        pointing = scores.masked_fill(batch.wordings[:, None] < 0, NEVER).log_softmax(2)
        # Whether to point at all depends on how good the best candidates are.
        best = (pointing.exp().detach()[:, :, None] @ hidden)[:, :, 0]
        opening = first_move[:, None] * (torch.arange(state.shape[1]) == 0)[:, None]
        kind = (
            (self.choose(state) + self.on_offer(best) + opening)
            .masked_fill(batch.closed[:, None], NEVER)
            .log_softmax(2)
        )
        return torch.cat([kind[..., :POINT], kind[..., POINT:] + pointing], 2)

    def _decode(
        self, batch: Batch, words: Tensor, tokens: Tensor, explained: Tensor, unused: Tensor, intent: Tensor
    ) -> Tensor:
        """`explained` weighs the words that name each step's pick; `unused`, those that no pick has used yet."""
        now = (batch.ages == 0).float()
        opening = _rows(words, now.argmax(1, keepdim=True))[:, 0]
        summary = (now[:, None] @ words)[:, 0] / now.sum(1, keepdim=True)
        past = batch.in_play.unflatten(2, (PAST_GROUPS, RELATIONS))
        # Whether the figures in play are on one line, and in one period, as the latest turn's first.
        alike = (past[:, :, :1, :1] * past[..., [1, RELATIONS - 4]]).amax(1).flatten(1)
        begin = self.begin(
            torch.cat([opening, summary, self.recent_move(batch.moves).flatten(1), alike, batch.summary], 1)
        )
        begin = torch.tanh(begin + self.mode(batch.as_printed) + intent)
        explained = explained @ tokens / (1 + explained.sum(2, keepdim=True))
        left = (unused @ batch.tags).clamp(max=4) / 2
        inputs = self.action(batch.previous) + self.picked(torch.cat([batch.picks @ batch.traits, explained, left], 2))
        state, _ = self.decoder(inputs + begin[:, None], begin[None])
        look = (self.look(state) @ tokens.mT / WIDTH**0.5).masked_fill(batch.ages[:, None] < 0, NEVER).softmax(2)
        mixed: Tensor = self.dropout(state + torch.tanh(self.mix(torch.cat([state, look @ tokens], 2))))
        return mixed

    def _describe(self, batch: Batch, state: Tensor, words: Tensor, tokens: Tensor, unused: Tensor) -> Tensor:
        """Each candidate at each step, by what matches the words that the decoder is attending to."""
        rows, steps = state.shape[:2]
        learned = (self.gates(state).view(rows, -1, WIDTH) @ tokens.mT / WIDTH**0.5).sigmoid()
        learned = (learned * (batch.ages[:, None] >= 0)).view(rows, steps, LEARNED_GATES, -1)
        fixed = torch.stack([batch.ages == 0, batch.ages == 1, batch.ages > 1], 1)[:, None] / 3
        fresh = unused[:, :, None]
        gates = torch.cat([learned[:, :, 1:], learned[:, :, :1] * fresh, fixed.expand(-1, steps, -1, -1), fresh / 3], 2)
        evidence = torch.einsum("rsgw,rlfw->rlsgf", gates, batch.match).flatten(3)
        evidence = torch.cat([evidence, batch.cover[:, :, None].expand(-1, -1, steps, -1)], 3)
        labels = self.by_labels(torch.cat([evidence, evidence - evidence.amax(1, keepdim=True)], 3))
        periods = self.by_period(torch.einsum("rsgw,rpfw->rpsgf", gates, batch.period_match).flatten(3))
        age, move, start = batch.results.unbind(2)
        asked = _rows(self.by_turn(words), start) * (start >= 0)[..., None]
        turn = asked + self.by_turn(self.recency.weight)[age] + self.by_turn(self.past_move.weight)[move]
        own = self.by_traits(torch.cat([batch.traits, batch.in_play], 2)) + turn * (age > 0)[..., None]
        matched = _rows(labels, batch.wordings) + _rows(periods, batch.periods) + own[:, :, None]
        hidden: Tensor = self.by_picks(batch.related) + matched.transpose(1, 2)
        return hidden
