"""Commands for the library of reports and the glossary."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import tieout
from tieout.cli.output import AsJson, Password, complain, counted, progress_bar, say, say_json, say_turns

if TYPE_CHECKING:
    from index.store import Entry, Failure

Report = Annotated[str, typer.Argument(help="Its name, in any case, with or without .pdf.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Read on this Dask cluster's workers.")]


def add(
    paths: Annotated[list[Path], typer.Argument(help="PDFs, or folders of them.")],
    password: Password = None,
    scheduler: Scheduler = None,
) -> None:
    """Add reports to the library."""
    with progress_bar("page") as progress:
        results = tieout.Workspace().add(paths, password, progress, scheduler)
    _say_outcomes("Added", results)


def reread(
    reports: Annotated[list[str] | None, typer.Argument(help="By default, those that an older tieout read.")] = None,
    scheduler: Scheduler = None,
) -> None:
    """Read stored reports again. Names, corrections and saved conversations stay."""
    with progress_bar("page") as progress:
        results = tieout.Workspace().reread(reports or None, progress, scheduler)
    _say_outcomes("Read", results)
    if not results:
        complain("No report was read by an older tieout; name any that you want read again.")


def _say_outcomes(verb: str, results: "list[Entry | Failure]") -> None:
    from index.store import Failure

    for result in results:
        if isinstance(result, Failure):
            complain(result.message)
        else:
            say(f"{verb} {_summary(result)}")
            warn_of_unread_pages(result)
    if any(isinstance(result, Failure) for result in results):
        raise typer.Exit(1)


def reports(as_json: AsJson = False) -> None:
    """List the reports in the library."""
    entries = tieout.Workspace().reports()
    for entry in entries:
        if as_json:
            say_json(asdict(entry))
        else:
            say(_summary(entry))
    if not entries:
        complain("The library is empty; add a report with `tieout add FILE.pdf`.")
    if outdated := sum(entry.outdated for entry in entries):
        complain(f"An older tieout read {outdated:,} of them; `tieout reread` reads them better.")


def overview(report: Report, as_json: AsJson = False) -> None:
    """Show a report's key figures and ratios."""
    workspace = tieout.Workspace()
    for entry in workspace.obtain([report]):
        say_turns(workspace.overview(entry), as_json)


def rename(report: Report, name: str) -> None:
    """Give a report another name."""
    workspace = tieout.Workspace()
    entry = workspace.entry(report)
    workspace.rename_report(entry, name)
    say(f"Renamed {entry.name} to {workspace.entry(entry).name}")


def remove(reports: Annotated[list[str], typer.Argument(help="Their names.")]) -> None:
    """Remove reports, and delete what was read from them."""
    workspace = tieout.Workspace()
    for entry in dict.fromkeys(map(workspace.entry, reports)):  # a wrong name stops it before any is removed
        workspace.remove_report(entry)
        say(f"Removed {entry.name}")


def define(definition: Annotated[str, typer.Argument(help='Such as "net debt = total debt - cash".')]) -> None:
    """Save your own definition of a metric."""
    workspace = tieout.Workspace()
    term = workspace.define(definition)
    say(f"Saved in {workspace.glossary_file}: {term.name} = {workspace.glossary().in_words(term.formulas[0])}")


def warn_of_unread_pages(entry: "Entry") -> None:
    if pages := entry.unread_pages:
        listed = f"page{'s' * (len(pages) > 1)} {', '.join(map(str, pages))}"
        complain(f"{entry.name}: {listed} could not be read, so no answer draws on {'them' if pages[1:] else 'it'}.")


def _summary(entry: "Entry") -> str:
    profile = entry.profile
    details = [
        profile.company,
        profile.kind,
        profile.period.name if profile.period else "",
        counted(entry.pages, "page"),
    ]
    return f"{entry.name} ({', '.join(filter(None, details))})"
