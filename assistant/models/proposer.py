"""What the dialogue needs of a model."""

from collections.abc import Callable

from assistant.candidates.situation import Situation
from assistant.moves import Proposal

# The likeliest plans, best first. A plan can only point at candidates, so every answer stays traceable.
Proposer = Callable[[Situation], list[Proposal]]
