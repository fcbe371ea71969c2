"""ROUGE and BERTScore, from the libraries of the optional extra `text-scores`. Without them, each is None."""

from collections.abc import Sequence
from importlib.util import find_spec

from index.base_model import model_folder

BERTSCORE_MODEL, BERTSCORE_LAYER = "FacebookAI/roberta-base", 10  # the layer that bert-score picks for this model
BERTSCORE_BATCH = 8  # it pads to the longest, which costs a CPU dearly
INSTALL = "ROUGE and BERTScore need the extra `text-scores`; install it with `pip install '.[text-scores]'`."
Texts = Sequence[tuple[str, str]]  # an output and its gold solution


def rouge(texts: Texts) -> list[tuple[float, float]] | None:
    """The F1 of ROUGE-2 and of ROUGE-L for each pair."""
    if not find_spec("rouge_score"):
        return None
    from rouge_score.rouge_scorer import RougeScorer

    scorer = RougeScorer(["rouge2", "rougeL"], use_stemmer=True)
    scores = (scorer.score(gold, output) for output, gold in texts)
    return [(each["rouge2"].fmeasure, each["rougeL"].fmeasure) for each in scores]


def bertscore(texts: Texts) -> list[float] | None:
    """The F1 for each pair, not rescaled. An empty output gets 0."""
    if not find_spec("bert_score"):
        return None
    written = list(dict.fromkeys(pair for pair in texts if pair[0].strip()))
    if not written:
        return [0.0] * len(texts)
    from bert_score import score
    from transformers.utils import logging

    logging.disable_progress_bar()
    logging.set_verbosity_error()  # it would report the unused language-model head
    outputs, golds = map(list, zip(*written, strict=True))
    folder = str(model_folder(BERTSCORE_MODEL))
    _, _, f1 = score(outputs, golds, model_type=folder, num_layers=BERTSCORE_LAYER, batch_size=BERTSCORE_BATCH)
    scores = dict(zip(written, f1.tolist(), strict=True))
    return [scores.get(pair, 0.0) for pair in texts]
