"""Standard input, output and error."""

from __future__ import annotations

import _io
import sys

import _vm_host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class Keyboard(_io._RawIOBase):
    """Gives one line to a read, and echoes it, as a terminal does."""

    name = "<stdin>"

    def supply(self, text: str, interactive: bool) -> None:
        self.lines = _io.StringIO(text)
        self.unread = b""
        self.interactive = interactive

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        if not self.unread:
            line = self.lines.readline()
            if self.interactive:
                line = (line or _vm_host.need_input()).removesuffix("\n") + "\n"
            if line:
                _vm_host.echo_stdin(line.removesuffix("\n") + "\n")
            self.unread = line.encode()
        taken, self.unread = self.unread[: len(buffer)], self.unread[len(buffer) :]
        buffer[: len(taken)] = taken
        return len(taken)


class ScreenBytes(_io._BufferedIOBase):
    def __init__(self, show: Callable[[str], int]) -> None:
        self.show = show

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.show(bytes(data).decode(errors="replace"))
        return len(data)


class Screen(_io._TextIOBase):
    encoding = "utf-8"
    errors = "strict"
    mode = "w"

    def __init__(self, name: str, show: Callable[[str], int]) -> None:
        self.name = name
        self.buffer = ScreenBytes(show)
        # Straight to the engine, with no Python frame between.
        self.__dict__["write"] = show

    def writable(self) -> bool:
        return True

    def reconfigure(self, **settings: object) -> None:
        """There is nothing to set: it is always unbuffered UTF-8."""


def new_streams() -> dict[str, Any]:
    keyboard: Any = Keyboard()
    return {
        "stdin": _io.TextIOWrapper(_io.BufferedReader(keyboard), encoding="utf-8"),
        "stdout": Screen("<stdout>", _vm_host.write_stdout),
        "stderr": Screen("<stderr>", _vm_host.write_stderr),
    }


# Made ahead of time in an engine that is copied for each run.
unused: list[dict[str, Any]] = []


def reset(stdin: str, interactive: bool) -> None:
    streams = unused.pop() if unused else new_streams()
    streams["stdin"].buffer.raw.supply(stdin, interactive)
    for name, stream in streams.items():
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)
