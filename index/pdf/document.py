"""Opening a PDF, and reading or drawing its pages."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import pypdfium2
import pypdfium2.raw as pdfium

from index.errors import PasswordError, TieoutError

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_PAGES = 10_000
MOST_PIXELS_ACROSS = 5000  # of a drawn page, whatever size it claims to be
_PDFIUM = threading.RLock()  # pdfium is not thread-safe


@contextmanager
def open_pdf(path: Path, password: str | None = None) -> Iterator[pypdfium2.PdfDocument]:
    with _PDFIUM:
        document = _open(path, password)
        try:
            if len(document) > MOST_PAGES:
                raise TieoutError(f"{path.name} has more than {MOST_PAGES:,} pages. Split it and add the parts.")
            yield document
        finally:
            document.close()


def _open(path: Path, password: str | None) -> pypdfium2.PdfDocument:
    if not path.is_file():
        raise TieoutError(f"There is no file at {path}. Check the path.")
    try:
        with path.open("rb") as file:
            start = file.read(1024)
        if b"%PDF" not in start:
            raise TieoutError(
                f"{path.name} is {'not a PDF' if start else 'empty'}. Download or export it as a PDF again."
            )
        return pypdfium2.PdfDocument(path, password=password)
    except OSError as error:
        raise TieoutError(f"{path.name} cannot be opened ({error.strerror}). Check its permissions.") from error
    except pypdfium2.PdfiumError as error:
        if error.err_code != pdfium.FPDF_ERR_PASSWORD:
            raise TieoutError(f"{path.name} is damaged or cut off. Download it again.") from error
        if not password:
            raise PasswordError(f"{path.name} needs a password. Give it and try again (--password).") from error
    try:  # one password is given for a whole folder, in which other files may need none
        return pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        raise PasswordError(f"The password for {path.name} is wrong. Check it and try again.") from error


def check_page(name: str, page: int, pages: int) -> None:
    if not 1 <= page <= pages:
        raise TieoutError(f"{name} has no page {page}. Choose one from 1 to {pages}.")


def draw_page(path: Path, page: int, scale: float, password: str | None = None) -> "Image":
    with open_pdf(path, password) as document:
        check_page(path.name, page, len(document))
        found = document[page - 1]
        bitmap = found.render(scale=min(scale, MOST_PIXELS_ACROSS / max(found.get_size())))
        image: Image = bitmap.to_pil().copy()
        bitmap.close()
        return image


def save_unlocked(path: Path, password: str, target: Path) -> None:
    """A copy that opens with no password, so that the password need not be kept."""
    with open_pdf(path, password) as document:
        document.save(target, flags=pdfium.FPDF_REMOVE_SECURITY)
