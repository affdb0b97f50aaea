"""Tagging files on a Dask cluster, a file to a task, and not tagging one twice."""

import hashlib
import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, NamedTuple

from tagger import __version__
from tagger.errors import TaggerError
from tagger.formats.source import Source
from tagger.pipeline.outputs import FileForEach
from tagger.pipeline.streaming import Job, tag_sources
from tagger.runtime import dask
from tagger.runtime.files import remove_partials
from tagger.runtime.guard import RECIPES, Manifest, checksum
from tagger.runtime.progress import progress_bar

log = logging.getLogger("tagger")


class _Task(NamedTuple):
    source: Source
    name: str  # As the user gave it, since some formats write it.
    target: Path
    method: str  # A checksum of the model and the options.
    earlier_recipe: str | None  # That of the target, if it is there.


class _Outcome(NamedTuple):
    recipe: str | None = None
    was_skipped: bool = False
    failure: Exception | None = None
    notices: Sequence[tuple[str, str]] = ()


class _Notices(logging.Handler):
    """What this thread of a worker has to tell the user, each as its template and its text."""

    def __init__(self) -> None:
        super().__init__()
        self.notices, self._thread = list[tuple[str, str]](), threading.get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread:
            self.notices.append((record.msg, record.getMessage()))


def tag_on_cluster(
    job: Job,
    sources: Sequence[Source],
    targets: Sequence[Path],
    scheduler: Any,
    finished: Callable[[Path], object],
) -> list[Exception]:
    """Returns what was wrong with each bad source. The workers must see the same paths as we do."""
    recipes, failures, skipped = Manifest(RECIPES), dict[_Task, Exception](), 0
    shown: set[str] = set()
    with (
        dask.connected(scheduler) as client,
        progress_bar("Tagging", " files", len(sources)) as advance,
    ):
        from distributed import KilledWorker, as_completed

        remote, tasks = dask.send(client, job), _tasks(job, sources, targets, recipes)
        futures = {client.submit(_run, remote, task, pure=False): task for task in tasks}
        for future in as_completed(futures, loop=client.loop):
            task = futures[future]
            try:
                outcome = future.result()
            except KilledWorker:
                error = TaggerError(f"{task.name}: every worker that tried it died")
                outcome = _Outcome(failure=error)
            if outcome.failure:
                failures[task] = outcome.failure
            elif not outcome.was_skipped:
                recipes.set(task.target, outcome.recipe)
                finished(task.target)
            for template, notice in outcome.notices:
                if template not in shown:
                    shown.add(template)
                    log.warning(notice)
            skipped += outcome.was_skipped
            advance(1)
    remove_partials(targets)
    if skipped:
        log.warning(f"Skipped {skipped:,} finished files.")
    return [failures[task] for task in tasks if task in failures]


def _tasks(
    job: Job, sources: Sequence[Source], targets: Sequence[Path], recipes: Manifest
) -> list[_Task]:
    annotator, tasks = job.annotator, []
    options = [getattr(job, field.name) for field in fields(job) if field.name != "annotator"]
    model = hashlib.sha256(annotator.model.to_bytes()).hexdigest()
    shared = _digest(__version__, model, annotator.tagset, annotator.lexicon, options)
    for source, target in zip(sources, targets, strict=True):
        method, earlier = _digest(shared, source.name, source.reading), recipes.get(target)
        if earlier and not earlier.startswith(method):
            # At once, for we may be killed after a worker has replaced the file.
            recipes.set(target, earlier := None)
        absolute = replace(source, path=source.path and source.path.absolute())
        tasks.append(_Task(absolute, source.name, target.absolute(), method, earlier))
    return tasks


def _run(job: Job, task: _Task) -> _Outcome:
    try:
        if task.source.is_pipe:
            raise TaggerError(f"{task.name}: to a worker it is not a file")
        recipe = f"{task.method} {checksum(str(task.source.path))}"
        if recipe == task.earlier_recipe and task.target.is_file():
            return _Outcome(recipe, was_skipped=True)
    except (TaggerError, OSError) as error:
        return _Outcome(failure=error)
    log.addHandler(listener := _Notices())
    try:
        with FileForEach([task.target], job.writing, [task.name], durable=True) as sink:
            tag_sources(job, [task.source], sink, 1, lambda _: None)
    finally:
        log.removeHandler(listener)
    return _Outcome(recipe, False, next(iter(sink.failures), None), listener.notices)


def _digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()
