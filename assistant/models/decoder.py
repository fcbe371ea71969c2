"""Writes a plan step by step. It first glances over the candidates for those that the turn is likely to need.

The glance lets the first step look ahead: the move is chosen knowing what there is to work on, and of two figures
the one to take first is chosen knowing how it stands to the other.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from assistant.candidates.situation import Mode
from assistant.models.batch import BEGIN, PAST_GROUPS, PICKS, POINT, Batch
from assistant.models.features import PAST_MOVES, PERIOD_MATCHES, READ_TURNS, RECENT_TURNS, SUMMARY, TAGS, TRAITS
from assistant.models.matching import CHANNELS, COVERS, FIELDS, LABEL_PARTS
from assistant.models.relations import RELATIONS, SAME_LINE, SAME_PERIOD, STANDINGS

WIDTH, SCORING_WIDTH, LABEL_WIDTH = 192, 128, 24
LEARNED_GATES, FIXED_GATES = 4, 4  # ways to weigh the dialogue's words; the fixed ones go by turn and by use
GATES = LEARNED_GATES + FIXED_GATES
NEVER = -1e4  # a logit that rules a choice out; minus infinity would give NaN where all are ruled out
INTENTS = 160  # room for those of the training wordings
INTENT_GAIN = 4  # so that its weights learn quickly: it is the strongest sign of what to do
RIVALS = 6  # the likeliest figures at a glance; few plans have more
RIVALRY = 3 * STANDINGS + 2 + 2  # below, level or above in each; spoken of before or after; two chances of being needed
LABEL_DROPOUT = 0.25  # labels are few, and a page is soon memorised by them
AFFINITIES = 6  # with a wording's three gists, each as it is and only where it is strong
NAMING_CHANNELS = [0, 1, 2, 2 * FIELDS, 2 * FIELDS + 1]  # row, column, section, term and company


class Chances(NamedTuple):
    """Log-probabilities."""

    steps: Tensor  # R S MOVES+C: at each step, of every move and then of every candidate
    needed: Tensor  # R C: at a glance, of being one of the plan's figures


class Senses(NamedTuple):
    """What the candidates' labels mean."""

    labels: Tensor  # the static vectors of each wording's parts
    affinity: Tensor  # of each word with each wording's gists


def rows_of(table: Tensor, numbers: Tensor) -> Tensor:
    """table[r, numbers[r, c]] for every r and c; a negative number reads row 0."""
    flat = numbers.clamp(min=0) + table.shape[1] * torch.arange(len(table), device=table.device)[:, None]
    return table.flatten(0, 1).index_select(0, flat.flatten()).unflatten(0, numbers.shape)


class Decoder(nn.Module):
    def __init__(self, vector_size: int | None) -> None:
        """Without the size of their vectors, it is never shown what labels mean."""
        super().__init__()
        self.intended, self.tagged = nn.Linear(INTENTS, WIDTH + POINT + 1), nn.Linear(TAGS + CHANNELS, WIDTH)
        self.age, self.recency = nn.Embedding(READ_TURNS, WIDTH), nn.Embedding(READ_TURNS + 2, WIDTH)
        self.past_move, self.recent_move = nn.Embedding(len(PAST_MOVES), WIDTH), nn.Embedding(len(PAST_MOVES), 16)
        self.mode, self.action = nn.Embedding(len(Mode), WIDTH), nn.Embedding(BEGIN + 1, WIDTH)
        self.begin = nn.Linear(2 * WIDTH + 16 * RECENT_TURNS + 2 * PAST_GROUPS + SUMMARY, WIDTH)
        self.glance, self.gist = nn.Linear(WIDTH, WIDTH), nn.Linear(SCORING_WIDTH + RIVALRY, WIDTH)
        self.picked = nn.Linear(len(TRAITS) + WIDTH + TAGS, WIDTH)
        self.recurrent = nn.GRU(WIDTH, WIDTH, batch_first=True)
        self.look, self.mix = nn.Linear(WIDTH, WIDTH), nn.Linear(2 * WIDTH, WIDTH)
        self.gates = nn.Linear(WIDTH, LEARNED_GATES * WIDTH)
        if vector_size:
            self.narrow = nn.Linear(vector_size, LABEL_WIDTH, bias=False)
            self.by_meaning = nn.Linear(LABEL_PARTS * LABEL_WIDTH, SCORING_WIDTH)
            nn.init.normal_(self.narrow.weight, std=0.3)
        self.by_labels = nn.Linear(2 * GATES * (CHANNELS + AFFINITIES * bool(vector_size)), SCORING_WIDTH)
        self.by_cover, self.by_rivals = nn.Linear(2 * COVERS, SCORING_WIDTH), nn.Linear(RIVALRY, SCORING_WIDTH)
        self.by_period = nn.Linear(PERIOD_MATCHES * GATES, SCORING_WIDTH)
        self.by_traits = nn.Linear(len(TRAITS) + PAST_GROUPS * RELATIONS, SCORING_WIDTH)
        self.by_picks, self.by_turn = nn.Linear(PICKS * RELATIONS, SCORING_WIDTH), nn.Linear(WIDTH, SCORING_WIDTH)
        self.steer, self.deep = nn.Linear(WIDTH, 3 * SCORING_WIDTH), nn.Linear(SCORING_WIDTH, SCORING_WIDTH)
        self.choose, self.dropout = nn.Linear(WIDTH, POINT + 1), nn.Dropout(0.1)
        self.on_offer = nn.Sequential(nn.Linear(SCORING_WIDTH, 64), nn.ReLU(), nn.Linear(64, POINT + 1))
        for table in (self.age, self.recency, self.past_move, self.mode):
            nn.init.normal_(table.weight, std=0.3)
        nn.init.normal_(self.intended.weight, std=0.1)

    def forward(self, batch: Batch, words: Tensor, intents: Tensor, senses: Senses | None = None) -> Chances:
        """`words` are the dialogue as read."""
        words = words + self.tagged(torch.cat([batch.tags, batch.match.amax(1).mT], 2))
        near = [torch.cat([senses.affinity, (senses.affinity - 1).relu()], 2)] if senses else []
        tokens = words + self.age(batch.ages.clamp(min=0))
        named = rows_of(batch.match[:, :, NAMING_CHANNELS].amax(2), batch.wordings)
        named = named + rows_of(batch.period_match[:, :, 0], batch.periods)
        explained = batch.picks @ named  # the words that name each step's pick
        unused = (1 - explained.cumsum(1).clamp(max=1)) * (batch.ages[:, None] == 0)
        intent, first_move = (INTENT_GAIN * self.intended(intents)).split([WIDTH, POINT + 1], 1)
        begin, own = self._begin(batch, words) + intent, self._own(batch, words, senses)[:, None]

        glance = self._attend(batch, torch.tanh(self.glance(torch.tanh(begin)))[:, None], tokens)
        needed, seen = self._point(batch, glance, own + self._matched(batch, glance, tokens, near, unused[:, :1]))
        rivalry = _rivalry(batch, needed[:, 0].detach(), named)
        gist = torch.cat([seen[:, 0], (needed.exp().detach() @ rivalry)[:, 0]], 1)

        state = self._decode(batch, torch.tanh(begin + self.gist(gist)), tokens, explained, unused)
        own = own + self.by_rivals(rivalry)[:, None] + self.by_picks(batch.related)
        pointing, best = self._point(batch, state, own + self._matched(batch, state, tokens, near, unused))
        opening = first_move[:, None] * (torch.arange(state.shape[1], device=state.device) == 0)[:, None]
        # Whether to point at all depends on how good the best candidates are.
        kind = self.choose(state) + self.on_offer(best) + opening
        kind = kind.masked_fill(batch.closed[:, None], NEVER).log_softmax(2)
        return Chances(torch.cat([kind[..., :POINT], kind[..., POINT:] + pointing], 2), needed[:, 0])

    def _begin(self, batch: Batch, words: Tensor) -> Tensor:
        now = (batch.ages == 0).float()
        opening = rows_of(words, now.argmax(1, keepdim=True))[:, 0]
        summary = (now[:, None] @ words)[:, 0] / now.sum(1, keepdim=True)
        past = batch.in_play.unflatten(2, (PAST_GROUPS, RELATIONS))
        # Whether the figures in play are on one line, and in one period, as the latest turn's first.
        alike = (past[:, :, :1, :1] * past[..., [SAME_LINE, SAME_PERIOD]]).amax(1).flatten(1)
        recent = self.recent_move(batch.moves).flatten(1)
        begin: Tensor = self.begin(torch.cat([opening, summary, recent, alike, batch.summary], 1))
        return begin + self.mode.weight[batch.mode]

    def _decode(self, batch: Batch, begin: Tensor, tokens: Tensor, explained: Tensor, unused: Tensor) -> Tensor:
        explained = explained @ tokens / (1 + explained.sum(2, keepdim=True))
        left = (unused @ batch.tags).clamp(max=4) / 2
        inputs = self.action(batch.previous) + self.picked(torch.cat([batch.picks @ batch.traits, explained, left], 2))
        return self._attend(batch, self.recurrent(inputs + begin[:, None], begin[None])[0], tokens)

    def _attend(self, batch: Batch, state: Tensor, tokens: Tensor) -> Tensor:
        look = (self.look(state) @ tokens.mT / WIDTH**0.5).masked_fill(batch.ages[:, None] < 0, NEVER).softmax(2)
        mixed: Tensor = self.dropout(state + torch.tanh(self.mix(torch.cat([state, look @ tokens], 2))))
        return mixed

    def _own(self, batch: Batch, words: Tensor, senses: Senses | None) -> Tensor:
        """What is true of each candidate at every step."""
        wordings = self.by_cover(_beside_best(batch.cover))
        if senses:
            kept = nn.functional.dropout(words.new_ones(*senses.labels.shape[:3], 1), LABEL_DROPOUT, self.training)
            wordings = wordings + self.by_meaning((self.narrow(senses.labels) * kept).flatten(2))
        age, move, start = batch.results.unbind(2)
        asked = rows_of(self.by_turn(words), start) * (start >= 0)[..., None]
        turn = asked + self.by_turn(self.recency.weight)[age] + self.by_turn(self.past_move.weight)[move]
        traits: Tensor = self.by_traits(torch.cat([batch.traits, batch.in_play], 2))
        return traits + turn * (age > 0)[..., None] + rows_of(wordings, batch.wordings)

    def _matched(self, batch: Batch, state: Tensor, tokens: Tensor, near: list[Tensor], unused: Tensor) -> Tensor:
        """Each candidate at each step, by what matches the words that the decoder is attending to."""
        rows, steps = state.shape[:2]
        learned = (self.gates(state).view(rows, -1, WIDTH) @ tokens.mT / WIDTH**0.5).sigmoid()
        learned = (learned * (batch.ages[:, None] >= 0)).view(rows, steps, LEARNED_GATES, -1)
        fixed = torch.stack([batch.ages == 0, batch.ages == 1, batch.ages > 1], 1)[:, None] / 3
        fresh = unused[:, :, None]
        gates = torch.cat([learned[:, :, 1:], learned[:, :, :1] * fresh, fixed.expand(-1, steps, -1, -1), fresh / 3], 2)
        evidence = [torch.einsum("rsgw,rlfw->rlsgf", gates, each).flatten(3) for each in (batch.match, *near)]
        labels = self.by_labels(_beside_best(torch.cat(evidence, 3)))
        periods = self.by_period(torch.einsum("rsgw,rpfw->rpsgf", gates, batch.period_match).flatten(3))
        return (rows_of(labels, batch.wordings) + rows_of(periods, batch.periods)).transpose(1, 2)

    def _point(self, batch: Batch, state: Tensor, described: Tensor) -> tuple[Tensor, Tensor]:
        """The log-probability of each candidate at each step, and a description of the likeliest."""
        shift, scale, query = self.steer(state)[:, :, None].chunk(3, 3)
        hidden = torch.relu(torch.addcmul(shift, described, 1 + scale))
        hidden = hidden + torch.relu(self.deep(hidden))
        pointing = ((hidden @ query.mT)[..., 0] / 8).masked_fill(batch.wordings[:, None] < 0, NEVER).log_softmax(2)
        return pointing, (pointing.exp().detach()[:, :, None] @ hidden)[:, :, 0]


def _beside_best(evidence: Tensor) -> Tensor:
    return torch.cat([evidence, evidence - evidence.detach().amax(1, keepdim=True)], -1)


def _rivalry(batch: Batch, needed: Tensor, named: Tensor) -> Tensor:
    """How each candidate stands to the other figures that the glance found: later, larger, spoken of first."""
    chance, rivals = needed.exp().topk(min(RIVALS, needed.shape[1]))
    is_same = batch.meanings[..., None] == rows_of(batch.meanings, rivals)[:, None]
    gaps = batch.standing[:, :, None] - rows_of(batch.standing, rivals)[:, None]
    ours = named.clamp(max=1) * (batch.ages == 0)[:, None]
    theirs, place = rows_of(ours, rivals).mT, torch.arange(ours.shape[2], device=ours.device)
    # The mean place of the words that name only the one, less that of those that name only the other.
    apart = [(a * place) @ b / (a @ b) for a, b in ((ours, 1 - theirs), (1 - ours, theirs))]
    spoken = (apart[0] - apart[1])[..., None]
    tests = torch.cat([gaps < 0, gaps == 0, gaps > 0, spoken < 0, spoken > 0], 3).float()
    others = ((2 * chance[:, None] * ~is_same)[:, :, None] @ tests)[:, :, 0]
    return torch.cat([others, is_same.float() @ chance[..., None], needed.clamp(min=-8)[..., None] / 4 + 2], 2)
