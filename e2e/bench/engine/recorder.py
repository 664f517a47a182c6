"""What a tool built on Pyodide does to record a run: keeps each local's repr at every event."""

import contextlib
import io
import json
import sys
from types import FrameType
from typing import Any

FILE = "main.py"


def run(source: str, record: bool) -> str:
    steps: list[tuple[str, int, dict[str, str]]] = []

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_code.co_filename != FILE:
            return None
        values = {name: repr(value) for name, value in frame.f_locals.items() if name[:2] != "__"}
        steps.append((event, frame.f_lineno, values))
        return trace

    code = compile(source, FILE, "exec")
    with contextlib.redirect_stdout(io.StringIO()) as stdout:
        sys.settrace(trace if record else None)
        try:
            exec(code, {"__name__": "__main__"})
        finally:
            sys.settrace(None)
    return json.dumps({"stdout": stdout.getvalue(), "steps": steps})
