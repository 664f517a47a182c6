"""Fits library modules to the machine."""

from __future__ import annotations

import _io
import builtins
import gc
import sys
from _weakref import ref

import _vm_host
import _vm_imports
import _vm_posix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

run_seed = 0
# Files that were opened for writing. Python flushes on its way out those that are still open.
open_files: set[Any] = set()


def open_file(*arguments: Any, **options: Any) -> Any:
    """The library's Python version of `open`, imported only when a program opens a file."""
    file = __import__("_pyio").open(*arguments, **options)
    if file.writable():
        open_files.add(ref(file, open_files.discard))
    return file


def flush_open_files() -> None:
    for file in [reference() for reference in open_files]:
        try:
            file.flush()
        except AttributeError, OSError, ValueError:
            continue


def patch_text_streams() -> None:
    """The interpreter would drop what has been read ahead, where CPython refuses."""
    stock = _io.TextIOWrapper.reconfigure

    def reconfigure(self: Any, **settings: Any) -> None:
        if settings.get("errors") not in (None, self.errors) and self.readable():
            encoding = self.encoding
            stock(self, encoding="ascii" if encoding == "latin-1" else "latin-1")
            stock(self, encoding=encoding)
        stock(self, **settings)

    _vm_host.set_on_class(_io.TextIOWrapper, "reconfigure", reconfigure)


def patch_annotate() -> None:
    """A class's `__annotate__` may be a descriptor, which the interpreter hands over as it is."""
    stock = vars(type)["__annotate__"]

    def get(owner: type) -> Any:
        found = stock.__get__(owner)
        return found.__get__(None, owner) if hasattr(type(found), "__get__") else found

    _vm_host.set_on_class(type, "__annotate__", property(get, stock.__set__, stock.__delete__))


def patch_io(io: Any) -> None:
    def file_io(name: str) -> Any:
        if name != "FileIO":
            raise AttributeError(f"module 'io' has no attribute {name!r}")
        return __import__("_pyio").FileIO

    del io.FileIO
    io.__getattr__ = file_io


def patch_pyio(pyio: Any) -> None:
    # Only the raw file needs to be Python.
    for name in ("BufferedReader", "BufferedWriter", "BufferedRandom", "TextIOWrapper"):
        setattr(pyio, name, getattr(_io, name))


def patch_random(random: Any) -> None:
    stock_seed = random.Random.seed

    def seed(self: Any, a: object = None, version: int = 2) -> None:
        stock_seed(self, int.from_bytes(_vm_posix.urandom(8)) if a is None else a, version)

    random.Random.seed = seed
    random.seed = random._inst.seed
    random.seed(run_seed)


def patch_event_loop(events: Any) -> None:
    # The loop's socket pair exists to be woken from another thread.
    for name in ("_make_self_pipe", "_close_self_pipe"):
        setattr(events.BaseSelectorEventLoop, name, lambda loop: None)
    events.BaseSelectorEventLoop._write_to_self = lambda loop: __import__("select").wake()


def patch_timeit(timeit: Any) -> None:
    # So that the statement's work moves the clock.
    def compile_timed(text: str, name: str, mode: str) -> Any:
        return _vm_host.compile_module(text, name, "__main__")

    timeit.compile = compile_timed


def patch_zoneinfo(zoneinfo: Any) -> None:
    zones = __import__("_time_zones").ZONES

    def load(key: str) -> Any:
        if key not in zones:
            raise zoneinfo.ZoneInfoNotFoundError(f"No time zone found with key {key}")
        return _io.BytesIO(zones[key])

    zoneinfo._common.load_tzdata = load
    zoneinfo.available_timezones = lambda: set(zones)


def patch_datetime(module: Any) -> None:
    """The Python twin takes a missing day for None, and would blame that."""
    missing, stock_check = object(), module._check_date_fields

    def check(year: object, month: object, day: object) -> Any:
        if day is missing:
            which = "'month' (pos 2)" if month is None else "'day' (pos 3)"
            raise TypeError(f"function missing required argument {which}")
        return stock_check(year, month, day)

    module._check_date_fields = check
    for new in (module.date.__new__, module.datetime.__new__):
        new.__defaults__ = (None, missing, *new.__defaults__[2:])
    module._IsoCalendarDate.__repr__ = lambda self: (
        f"datetime.IsoCalendarDate(year={self[0]}, week={self[1]}, weekday={self[2]})"
    )


def patch_subprocess(subprocess: Any) -> None:
    subprocess.Popen.__init__ = _vm_posix._refuse_process


def patch_sysconfig(sysconfig: Any) -> None:
    # It would look for the data under the name of the platform that we claim to be.
    sysconfig._get_sysconfigdata_name = lambda: "_sysconfigdata"


def patch_pytest(pytest: Any) -> None:
    """What any run of pytest needs here, a program's own call of `pytest.main` too."""
    lacking = "--disable-plugin-autoload -p no:cacheprovider -p no:faulthandler --no-header"
    __import__("os").environ["PYTEST_ADDOPTS"] = f"{lacking} --assert=plain --capture=sys"


def install() -> None:
    stock_collect = gc.collect

    def collect(generation: int = 2) -> int:
        _vm_host.release_unreachable()
        return stock_collect(generation)

    gc.__dict__["collect"] = collect
    # CPython's tests turn frozen modules off to import one afresh, and here there are no others.
    vars(sys.modules["_imp"])["_override_frozen_modules_for_tests"] = lambda override: None
    unbound = _vm_host.as_builtin("_io", "open", open_file)
    builtins.__dict__["open"] = unbound
    _io.__dict__.update(open=unbound, open_code=lambda path: open_file(path, "rb"))
    patch_text_streams()
    patch_annotate()
    _vm_imports.patches |= {
        "io": patch_io,
        "_pydatetime": patch_datetime,
        "_pyio": patch_pyio,
        "pytest": patch_pytest,
        "random": patch_random,
        "asyncio.selector_events": patch_event_loop,
        "subprocess": patch_subprocess,
        "sysconfig": patch_sysconfig,
        "threading": lambda threading: None,
        "timeit": patch_timeit,
        "turtle": lambda turtle: None,
        "zoneinfo": patch_zoneinfo,
    }


def reset(seed: int) -> None:
    global run_seed
    run_seed = seed
    open_files.clear()
    for name in ("turtle", "turtle_vm_port"):
        sys.modules.pop(name, None)
    if random := sys.modules.get("random"):
        random.seed(seed)
    if linecache := sys.modules.get("linecache"):
        linecache.clearcache()
    sys.setrecursionlimit(1000)
