"""Opening a PDF, and counting or drawing its pages. Whatever opens one is to be run in a worker."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from index.errors import PasswordError, TieoutError

if TYPE_CHECKING:
    from PIL.Image import Image
    from pypdfium2 import PdfDocument

MOST_PAGES = 10_000  # the longest filings have under a thousand
MOST_MEGABYTES = 500  # a scanned annual report has up to a hundred
MOST_PIXELS_ACROSS = 5000  # of a drawn page, whatever size it claims to be
_PDFIUM = threading.RLock()  # pdfium is not thread-safe


def check_file(path: Path) -> None:
    """Refuses what can be refused without parsing it."""
    try:
        if not path.is_file():
            raise TieoutError(f"There is no file at {path}. Check the path.")
        if path.stat().st_size > MOST_MEGABYTES * 1_000_000:
            raise TieoutError(f"{path.name} is larger than {MOST_MEGABYTES} MB. Split it and add the parts.")
        with path.open("rb") as file:
            start = file.read(1024)
    except OSError as error:
        raise unreadable(path, error) from error
    if b"%PDF" not in start:
        raise TieoutError(f"{path.name} is {'not a PDF' if start else 'empty'}. Download or export it as a PDF again.")


def unreadable(path: Path, error: OSError) -> TieoutError:
    return TieoutError(f"{path.name} cannot be opened ({error.strerror}). Check its path and permissions.")


@contextmanager
def open_pdf(path: Path, password: str | None = None, name: str = "") -> Iterator["PdfDocument"]:
    """`name` is what messages call it."""
    with _PDFIUM:
        document = _open(path, password, name or path.name)
        try:
            if len(document) > MOST_PAGES:
                raise TieoutError(
                    f"{name or path.name} has more than {MOST_PAGES:,} pages. Split it and add the parts."
                )
            yield document
        finally:
            document.close()


def _open(path: Path, password: str | None, name: str) -> "PdfDocument":
    from pypdfium2 import PdfDocument, PdfiumError, raw

    try:
        return PdfDocument(path, password=password)
    except OSError as error:
        raise unreadable(path, error) from error
    except PdfiumError as error:
        if error.err_code != raw.FPDF_ERR_PASSWORD:
            raise TieoutError(f"{name} is damaged or cut off. Download it again.") from error
        if not password:
            raise PasswordError(f"{name} needs a password. Give it and try again (--password).") from error
    try:  # one password is given for a whole folder, in which other files may need none
        return PdfDocument(path)
    except PdfiumError as error:
        raise PasswordError(f"The password for {name} is wrong. Check it and try again.") from error


def count_pages(path: Path, password: str | None, name: str) -> int:
    with open_pdf(path, password, name) as document:
        return len(document)


def check_page(name: str, page: int, pages: int) -> None:
    if not 1 <= page <= pages:
        raise TieoutError(f"{name} has no page {page}. Choose one from 1 to {pages}.")


def draw_page(path: Path, page: int, scale: float, name: str = "") -> "Image":
    with open_pdf(path, name=name) as document:
        found = document[page - 1]
        bitmap = found.render(scale=min(scale, MOST_PIXELS_ACROSS / max(found.get_size())))
        image: Image = bitmap.to_pil().copy()
        bitmap.close()
        return image


def unlocked(path: Path, password: str) -> bytes | None:
    """A copy that opens with no password, so that the password need not be kept. None if the file has no lock."""
    from pypdfium2 import raw

    with open_pdf(path, password) as document:
        if raw.FPDF_GetSecurityHandlerRevision(document) < 0:
            return None
        copy = BytesIO()
        document.save(copy, flags=raw.FPDF_REMOVE_SECURITY)
        return copy.getvalue()
