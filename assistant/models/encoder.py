"""The pretrained encoder from which both the program model and the problem model start."""

from typing import TYPE_CHECKING, Any

import torch

from index.base_model import model_folder

if TYPE_CHECKING:
    from transformers import BertModel


def pretrained_encoder(**settings: Any) -> "BertModel":
    from transformers import BertModel, logging

    logging.disable_progress_bar()
    logging.set_verbosity_error()
    encoder: BertModel = BertModel.from_pretrained(
        model_folder(),
        add_pooling_layer=False,
        attention_probs_dropout_prob=0,
        attn_implementation="eager",  # on a CPU it trains a third faster than the fused kind
        **settings,
    )
    return encoder


def half_precision(training: bool) -> torch.autocast:
    """Only in training, and only on a CPU that has instructions for it."""
    return torch.autocast("cpu", torch.bfloat16, enabled=training and torch.cpu._is_avx512_bf16_supported())
