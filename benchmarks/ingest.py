"""How long `tieout add` takes, as a whole process, on an empty library.

    python benchmarks/ingest.py compare REPORT.pdf...   # against the usual chunk-and-embed pipelines
    python benchmarks/ingest.py scale REPORT.pdf        # time per page at 150 and at 1,500 pages

The usual pipeline extracts text, cuts it into chunks, embeds every chunk with the same model and indexes them in
FAISS. With pdfplumber it reads text and tables; with pdfium, plain text only, the fastest that it gets.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

CHUNK_CHARACTERS = 1000
SHORT_PAGES, LONG_PAGES = 150, 1500
RUNS = 3  # of tieout, whose few seconds are noisy; the pipelines take minutes and run once


def timed(*command: object) -> tuple[float, float]:
    """Seconds on the clock, and of all processors."""
    with tempfile.TemporaryDirectory() as home:
        before, start = os.times(), time.perf_counter()
        environment = os.environ | {"TIEOUT_HOME": home}
        subprocess.run([str(part) for part in command], env=environment, check=True, capture_output=True)
        clock, after = time.perf_counter() - start, os.times()
    return clock, after.children_user + after.children_system - before.children_user - before.children_system


def time_add(reports: list[Path]) -> tuple[float, float]:
    runs = [timed(Path(sys.executable).with_name("tieout"), "add", *reports) for _ in range(RUNS)]
    return median(run[0] for run in runs), median(run[1] for run in runs)


def compare(reports: list[Path]) -> None:
    clock, processor = time_add(reports)
    print(f"tieout add  {clock:7.1f} s {processor:7.1f} CPU s", flush=True)
    for parser in ("pdfium", "pdfplumber"):
        theirs = timed(sys.executable, __file__, parser, *reports)
        print(f"{parser:<11} {theirs[0]:7.1f} s {theirs[1]:7.1f} CPU s  {theirs[0] / clock:.1f}× as long", flush=True)


def scale(reports: list[Path]) -> None:
    """Both documents repeat the same pages, so that only their length differs."""
    import pypdfium2

    source = pypdfium2.PdfDocument(reports[0])
    rates = []
    with tempfile.TemporaryDirectory() as folder:
        for pages in (SHORT_PAGES, LONG_PAGES):
            document, path = pypdfium2.PdfDocument.new(), Path(folder, f"{pages}.pdf")
            while len(document) < pages:
                document.import_pages(source, list(range(min(len(source), SHORT_PAGES, pages - len(document)))))
            document.save(path)
            clock, processor = time_add([path])
            rates.append(clock / pages)
            print(f"{pages:>5} pages {1000 * clock / pages:6.1f} ms a page {1000 * processor / pages:6.1f} CPU ms")
    print(f"ratio {rates[1] / rates[0]:.2f}")


def page_texts(parser: str, path: Path) -> Iterator[str]:
    if parser == "pdfium":
        import pypdfium2

        yield from (page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path))
        return
    import pdfplumber

    with pdfplumber.open(path) as pdf:
        for page in pdf.pages:
            cells = [cell for table in page.extract_tables() for row in table for cell in row if cell]
            yield f"{page.extract_text()}\n{' | '.join(cells)}"
            page.close()


def usual_pipeline(parser: str, reports: list[Path]) -> None:
    import faiss
    from sentence_transformers import SentenceTransformer

    from index.base_model import model_folder

    chunks = []
    for path in reports:
        for text in page_texts(parser, path):
            chunks += [text[start : start + CHUNK_CHARACTERS] for start in range(0, len(text), CHUNK_CHARACTERS)]
    vectors = SentenceTransformer(str(model_folder())).encode(chunks, normalize_embeddings=True)
    faiss.IndexFlatIP(vectors.shape[1]).add(vectors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=["compare", "scale", "pdfium", "pdfplumber"])
    parser.add_argument("reports", type=Path, nargs="+")
    options = parser.parse_args()
    if options.task in ("compare", "scale"):
        {"compare": compare, "scale": scale}[options.task](options.reports)
    else:
        usual_pipeline(options.task, options.reports)


if __name__ == "__main__":
    main()
