"""One run of `tagger tag`: from its inputs to their destination, here or on a cluster."""

import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from tagger.errors import TaggerError, describe
from tagger.formats.registry import FORMATS
from tagger.formats.source import Source
from tagger.formats.writer import open_writer
from tagger.pipeline.outputs import FileForEach, OneStream, output_file
from tagger.pipeline.paths import Destination, Inputs, targets_in
from tagger.pipeline.streaming import SMALL_PART, Job, tag_sources
from tagger.runtime.guard import RECIPES, Input, Manifest, check_folder, check_output, keep_inputs
from tagger.runtime.progress import progress_bar


@dataclass(frozen=True)
class Run:
    job: Job
    inputs: Inputs
    other_inputs: Sequence[Input] = ()  # The model and the lexicon, which must not be harmed.
    jobs: int | None = None

    def to(
        self, destination: Destination, scheduler: str | None = None, least_sure: int | None = None
    ) -> None:
        file, folder = destination
        if not (folder or scheduler):
            self._to_stream(file, least_sure)
        elif least_sure:
            raise TaggerError("--least-sure writes one file; leave out --scheduler, or name a file")
        elif not (file or folder):
            raise TaggerError("--scheduler needs -o, where the workers will write")
        else:
            sources = self._distinct_files()
            self._to_files(sources, self._targets(sources, destination), scheduler)

    def _to_stream(self, file: Path | None, least_sure: int | None) -> None:
        inputs, job = self.inputs, self.job
        if inputs.failures:
            raise TaggerError("\n".join(map(describe, inputs.failures)))
        check_output(file, [*inputs.files, *self.other_inputs], prints=file is None)
        names, show = (
            [source.name for source in inputs.sources],
            bool(file) or not sys.stdout.isatty(),
        )
        if file:
            Manifest(RECIPES).set(file, None)
        with (
            output_file(file) if file else nullcontext(sys.stdout.buffer) as stream,
            progress_bar("Tagging", " characters", inputs.size, show=show) as advance,
        ):
            output = OneStream(stream, open_writer(job.writing, len(names) > 1, bool(file)), names)
            if least_sure:
                from tagger.pipeline.least_sure import write_least_sure

                write_least_sure(least_sure, job, inputs.sources, output, self._threads(), advance)
            else:
                tag_sources(job, inputs.sources, output, self._threads(), advance)
            output.close()
        if file:
            inputs.remember(file)

    def _to_files(self, sources: list[Source], targets: list[Path], scheduler: str | None) -> None:
        inputs, job = self.inputs, self.job
        keep_inputs(targets, [*inputs.files, *self.other_inputs])
        if scheduler:
            from tagger.pipeline.cluster import tag_on_cluster

            failures = tag_on_cluster(job, sources, targets, scheduler, inputs.remember)
        else:
            recipes, names = Manifest(RECIPES), [source.name for source in sources]
            for target in targets:
                recipes.set(target, None)
            with (
                FileForEach(targets, job.writing, names, inputs.remember) as sink,
                progress_bar("Tagging", " characters", inputs.size) as advance,
            ):
                tag_sources(job, sources, sink, self._threads(), advance)
            failures = sink.failures
        if problems := dict.fromkeys(map(describe, [*inputs.failures, *failures])):
            summary = f"{len(sources) - len(failures):,} of {len(sources):,} files were tagged."
            raise TaggerError("\n".join([*problems, summary]))

    def _threads(self) -> int | None:
        size = self.inputs.size
        return 1 if size is not None and size < SMALL_PART * len(self.inputs.sources) else self.jobs

    def _distinct_files(self) -> list[Source]:
        if not all(source.path for source in self.inputs.sources):
            raise TaggerError("a folder for -o, or --scheduler, needs files to tag")
        return [*{os.path.abspath(source.name): source for source in self.inputs.sources}.values()]

    def _targets(self, sources: list[Source], destination: Destination) -> list[Path]:
        file, folder = destination
        if folder is None:
            if len(sources) > 1:
                raise TaggerError("with --scheduler and several files, -o must be a folder")
            check_output(file, ())
            return [file] if file and sources else []
        check_folder(folder)
        files = [source.path for source in sources if source.path]
        extension = FORMATS[self.job.writing.format].extension
        return targets_in(folder, files, self.inputs.roots, extension)
