"""Standard line items and metrics: what analysts call them, how reports print them and how they are calculated."""

from assistant.glossary.formula import Apply, Const, Formula, Ref
from assistant.glossary.glossary import Glossary
from assistant.glossary.term import ENDING_VARIANT, Term
from assistant.glossary.user_file import load_glossary, save_definition

__all__ = ["ENDING_VARIANT", "Apply", "Const", "Formula", "Glossary", "Ref", "Term", "load_glossary", "save_definition"]
