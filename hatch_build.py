"""The build hook: compile every kernel, and put the machine code in the wheel."""

import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileKernels(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path.insert(0, self.root)
        from tagger.runtime.machine_code import PACKAGED, write_all

        if version == "editable":
            write_all(PACKAGED)
            return
        self._scratch = tempfile.TemporaryDirectory()
        write_all(Path(self._scratch.name))
        build_data["force_include"][self._scratch.name] = PACKAGED.relative_to(self.root).as_posix()
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")
