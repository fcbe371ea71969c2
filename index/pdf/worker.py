"""A process that reads pages: requests arrive pickled on standard input, and answers leave on standard output."""

import gc
import os
import pickle
import sys
from contextlib import ExitStack
from pathlib import Path

from index.errors import TieoutError
from index.meaning.blocks import Block
from index.pdf.document import open_pdf
from index.pdf.page import read_page

PAGES_PER_OPENING = 200  # pdfium keeps what it has parsed until the document is closed


def serve() -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # whatever a library prints must not mix with the answers
    gc.set_threshold(100_000)  # a page makes thousands of small objects and hardly any cycles
    current: tuple[Path, str | None] | None = None
    read = 0
    with ExitStack() as opened:
        while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
            path, password, pages = pickle.load(sys.stdin.buffer)
            answer: list[list[Block] | None]
            try:
                if (path, password) != current or read > PAGES_PER_OPENING:
                    opened.close()
                    document = opened.enter_context(open_pdf(path, password))
                    current, read = (path, password), 0
                answer = [read_page(document, page) for page in pages]
            except TieoutError:  # the file was moved or changed meanwhile
                current, answer = None, [None] * len(pages)
            read += len(pages)
            pickle.dump(answer, answers, pickle.HIGHEST_PROTOCOL)
            answers.flush()


if __name__ == "__main__":
    serve()
