"""The `posix` module, over files that live in memory."""

from __future__ import annotations

import errno
import sys

import _vm_clock
import _vm_host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, NoReturn

HOME = "/home/student"

O_RDONLY, O_WRONLY, O_RDWR = 0, 1, 2
O_CREAT, O_EXCL, O_TRUNC, O_APPEND = 0o100, 0o200, 0o1000, 0o2000
EX_OK, EX_USAGE, EX_DATAERR, EX_NOINPUT, EX_SOFTWARE = 0, 64, 65, 66, 70
F_OK, X_OK, W_OK, R_OK = 0, 1, 2, 4
_S_IFDIR, _S_IFREG, _S_IFCHR = 0o040000, 0o100000, 0o020000

# Linux's numbers and words, which are what most users have seen.
_ERRORS = {
    "ENOENT": (FileNotFoundError, 2, "No such file or directory"),
    "EBADF": (OSError, 9, "Bad file descriptor"),
    "EEXIST": (FileExistsError, 17, "File exists"),
    "ENOTDIR": (NotADirectoryError, 20, "Not a directory"),
    "EISDIR": (IsADirectoryError, 21, "Is a directory"),
    "EINVAL": (OSError, 22, "Invalid argument"),
    "ENOTEMPTY": (OSError, 39, "Directory not empty"),
}
# In wasm the interpreter's `errno` module is empty. These are the others that the library names.
_OTHER_ERRORS = {
    "EPERM": 1, "ESRCH": 3, "EINTR": 4, "EIO": 5, "ECHILD": 10, "EAGAIN": 11, "EWOULDBLOCK": 11,
    "ENOMEM": 12, "EACCES": 13, "EBUSY": 16, "EXDEV": 18, "ENFILE": 23, "EMFILE": 24, "ENOSPC": 28,
    "ESPIPE": 29, "EPIPE": 32, "ENOSYS": 38, "ELOOP": 40, "ENODATA": 61, "ENOPROTOOPT": 92,
    "ENOTSUP": 95, "EOPNOTSUPP": 95, "ETIMEDOUT": 110,
}  # fmt: skip
for _name, _number in (_OTHER_ERRORS | {name: e[1] for name, e in _ERRORS.items()}).items():
    setattr(errno, _name, _number)

error = OSError
environ: dict[bytes, bytes] = {b"HOME": HOME.encode(), b"USER": b"student", b"LANG": b"C.UTF-8"}
_have_functions: list[str] = []


class NotAvailable(OSError):
    """Something that a real machine has and this one does not. Its argument names it."""

    def __str__(self) -> str:
        return f"{self.args[0]} is not available in this playground"


class _Node:
    def __init__(self, is_folder: bool) -> None:
        self.children: dict[str, _Node] | None = {} if is_folder else None
        self.data = bytearray()
        self.modified = _vm_clock.now()
        _state.nodes += 1
        self.number = _state.nodes


class _Handle:
    def __init__(self, node: _Node, flags: int) -> None:
        self.node, self.flags, self.position = node, flags, 0


class _State:
    # None until a run looks at its files, which few do.
    root: _Node | None
    started: float
    folder: list[str]
    handles: dict[int, _Handle | int]
    # The files that the run started with, and whether it may have changed any.
    given: list[tuple[str, str]]
    has_written = False
    nodes = 0
    entropy = 0


_state = _State()


def _fail(name: str, *paths: object) -> NoReturn:
    kind, number, message = _ERRORS[name]
    raise kind(number, message, *map(fspath, paths))


def reset(files: list[tuple[str, str]], seed: int) -> None:
    _state.nodes, _state.entropy, _state.handles = 0, seed, {}
    _state.root, _state.folder, _state.started = None, _parts(HOME), _vm_clock.now()
    _state.given, _state.has_written = files, False


def _root() -> _Node:
    if _state.root is None:
        # Kept only when whole, since the program may be near its limit of recursion.
        _state.nodes = 0
        root = _Node(True)
        root.modified = _state.started
        for path, text in [("/tmp/", ""), (HOME + "/", ""), ("/dev/null", ""), *_state.given]:
            _lay(root, path, text)
        _state.root = root
    return _state.root


def _lay(node: _Node, path: str, text: str) -> None:
    """Puts a given file in place as it was at the start, wherever the program has gone since."""
    parts = _parts(path if path.startswith("/") else f"{HOME}/{path}")
    for depth, part in enumerate(parts, 1):
        if node.children is None:
            node.children = {}
        node = node.children.setdefault(part, _Node(depth < len(parts) or path.endswith("/")))
        node.modified = _state.started
    node.data[:] = text.encode()


def _from_home(path: object) -> str:
    """A path as the project has it, or else in full."""
    return ("/" + "/".join(_parts(path))).removeprefix(HOME + "/")


def _written_files() -> dict[str, bytes]:
    if not _state.has_written:
        return {}
    _state.folder = _parts(HOME)
    given = {_from_home(path): text.encode() for path, text in [("/dev/null", ""), *_state.given]}
    written, waiting = {}, [("/", _root())]
    while waiting:
        path, node = waiting.pop()
        if node.children is not None:
            waiting += [(f"{path}/{name}", child) for name, child in node.children.items()]
        elif given.get(_from_home(path)) != bytes(node.data):
            written[_from_home(path)] = bytes(node.data)
    return dict(sorted(written.items()))


def fspath(path: Any) -> Any:
    if isinstance(path, (str, bytes)):
        return path
    if not hasattr(type(path), "__fspath__"):
        raise TypeError(f"expected str, bytes or os.PathLike object, not {type(path).__name__}")
    return path.__fspath__()


def _parts(path: object) -> list[str]:
    text = fspath(path)
    text = text.decode() if isinstance(text, bytes) else text
    if not text:
        _fail("ENOENT", path)
    parts = [] if text.startswith("/") else list(_state.folder)
    for part in text.split("/"):
        if part == "..":
            del parts[-1:]
        elif part not in ("", "."):
            parts.append(part)
    return parts


def _children(node: _Node, path: object) -> dict[str, _Node]:
    if node.children is None:
        _fail("ENOTDIR", path)
    return node.children


def _walk(parts: list[str], path: object) -> _Node:
    node = _root()
    for part in parts:
        node = _children(node, path).get(part) or _miss(path)
    return node


def _miss(path: object) -> NoReturn:
    _vm_host.look_for(_from_home(path))
    _fail("ENOENT", path)


def _find(path: object) -> _Node:
    return _walk(_parts(path), path)


def _place(path: object) -> tuple[dict[str, _Node], str]:
    """The entries of the folder that holds `path`, and its name among them."""
    *folder, name = _parts(path) or _fail("EEXIST", path)
    return _children(_walk(folder, path), path), name


def _any_handle(fd: int) -> _Handle | int:
    """The console's three stand for themselves."""
    return _state.handles[fd] if fd in _state.handles else fd if fd in (0, 1, 2) else _fail("EBADF")


def _handle(fd: int) -> _Handle:
    handle = _any_handle(fd)
    return handle if isinstance(handle, _Handle) else _fail("EBADF")


def open(path: object, flags: int, mode: int = 0o777, *, dir_fd: None = None) -> int:
    entries, name = _place(path)
    _state.has_written |= flags != O_RDONLY
    if name in entries and flags & O_CREAT and flags & O_EXCL:
        _fail("EEXIST", path)
    if name not in entries and flags & O_CREAT:
        entries[name] = _Node(False)
        _vm_host.note_made(_from_home(path))
        if name.endswith(".py"):
            __import__("_vm_project").hide_library(_from_home(path))
    node = _Node(False) if _parts(path) == ["dev", "null"] else _find(path)
    if node.children is not None:
        _fail("EISDIR", path)
    if flags & O_TRUNC:
        node.data.clear()
    fd = max([2, *_state.handles]) + 1
    _state.handles[fd] = _Handle(node, flags)
    return fd


def dup(fd: int, /) -> int:
    return dup2(fd, max([2, *_state.handles]) + 1)


def dup2(fd: int, fd2: int, inheritable: bool = True) -> int:
    _state.handles[fd2] = _any_handle(fd)
    return fd2


def close(fd: int) -> None:
    if fd > 2 and _state.handles.pop(fd, None) is None:
        _fail("EBADF")


def read(fd: int, size: int, /) -> bytes:
    if _any_handle(fd) == 0:
        stdin: Any = sys.__stdin__
        return bytes(stdin.buffer.read1(size))
    handle = _handle(fd)
    data = bytes(handle.node.data[handle.position : handle.position + size])
    handle.position += len(data)
    return data


def readinto(fd: int, buffer: Any, /) -> int:
    data = read(fd, len(buffer))
    buffer[: len(data)] = data
    return len(data)


def write(fd: int, buffer: Any, /) -> int:
    if _any_handle(fd) in (1, 2):
        screen: Any = sys.__stdout__ if _any_handle(fd) == 1 else sys.__stderr__
        return int(screen.buffer.write(buffer))
    handle, data = _handle(fd), bytes(buffer)
    content = handle.node.data
    start = len(content) if handle.flags & O_APPEND else handle.position
    content += bytes(max(0, start - len(content)))
    content[start : start + len(data)] = data
    handle.position, handle.node.modified = start + len(data), _vm_clock.now()
    return len(data)


def lseek(fd: int, offset: int, whence: int, /) -> int:
    handle = _handle(fd)
    position = offset + (0, handle.position, len(handle.node.data))[whence]
    handle.position = position if position >= 0 else _fail("EINVAL")
    return position


def ftruncate(fd: int, length: int, /) -> None:
    content = _handle(fd).node.data
    content[:] = content[:length].ljust(length, b"\0")


class stat_result(tuple[int, ...]):
    _FIELDS = ("mode", "ino", "dev", "nlink", "uid", "gid", "size", "atime", "mtime", "ctime")
    st_blksize = 8192

    def __getattr__(self, name: str) -> int:
        field = name.removeprefix("st_").removesuffix("_ns")
        if field not in self._FIELDS or not name.startswith("st_"):
            raise AttributeError(name)
        return self[self._FIELDS.index(field)] * (10**9 if name.endswith("_ns") else 1)


def stat(path: object, *, dir_fd: None = None, follow_symlinks: bool = True) -> stat_result:
    if isinstance(path, int) and isinstance(_any_handle(path), int):
        return stat_result((_S_IFCHR | 0o620, 0, 0, 1, 1000, 1000, 0, 0, 0, 0))
    node = _handle(path).node if isinstance(path, int) else _find(path)
    mode = _S_IFREG | 0o644 if node.children is None else _S_IFDIR | 0o755
    times = (int(node.modified),) * 3
    return stat_result((mode, node.number, 1, 1, 1000, 1000, len(node.data), *times))


lstat = fstat = stat


def access(path: object, mode: int, **options: object) -> bool:
    try:
        return bool(_find(path))
    except OSError:
        return False


def listdir(path: object = ".") -> list[str]:
    return sorted(_children(_find(path), path))


class DirEntry:
    def __init__(self, folder: str, name: str) -> None:
        self.name, self.path = name, folder.removesuffix("/") + "/" + name

    def __fspath__(self) -> str:
        return self.path

    def __repr__(self) -> str:
        return f"<DirEntry {self.name!r}>"

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return _find(self.path).children is not None

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return not self.is_dir()

    def is_symlink(self) -> bool:
        return False

    is_junction = is_symlink

    def stat(self, *, follow_symlinks: bool = True) -> stat_result:
        return stat(self.path)


class scandir:
    def __init__(self, path: object = ".") -> None:
        self.entries = iter([DirEntry(fspath(path), name) for name in listdir(path)])

    def __iter__(self) -> Iterator[DirEntry]:
        return self

    def __next__(self) -> DirEntry:
        return next(self.entries)

    def __enter__(self) -> scandir:
        return self

    def close(self, *error: object) -> None:
        self.entries = iter(())

    __exit__ = close


def mkdir(path: object, mode: int = 0o777, *, dir_fd: None = None) -> None:
    entries, name = _place(path)
    entries[name] = _fail("EEXIST", path) if name in entries else _Node(True)
    _vm_host.note_made(_from_home(path))


def rmdir(path: object, *, dir_fd: None = None) -> None:
    if listdir(path):
        _fail("ENOTEMPTY", path)
    entries, name = _place(path)
    del entries[name]


def unlink(path: object, *, dir_fd: None = None) -> None:
    if _find(path).children is not None:
        _fail("EISDIR", path)
    entries, name = _place(path)
    del entries[name]


def rename(source: object, target: object, **folders: None) -> None:
    node, (old_entries, old_name), (entries, name) = _find(source), _place(source), _place(target)
    replaced = entries.get(name)
    if replaced is node:
        return
    if replaced is not None and (replaced.children is None) != (node.children is None):
        _fail("EISDIR" if node.children is None else "ENOTDIR", target)
    if replaced is not None and replaced.children:
        _fail("ENOTEMPTY", target)
    del old_entries[old_name]
    _state.has_written = True
    entries[name] = node


remove, replace = unlink, rename


def readlink(path: object, *, dir_fd: None = None) -> str:
    _fail("EINVAL", path)


def getcwd() -> str:
    return "/" + "/".join(_state.folder)


def getcwdb() -> bytes:
    return getcwd().encode()


def chdir(path: object) -> None:
    listdir(path)
    _state.folder = _parts(path)


def utime(path: object, times: tuple[float, float] | None = None, **options: object) -> None:
    _find(path).modified = times[1] if times else _vm_clock.now()


def chmod(path: object, mode: int, **options: object) -> None:
    """Every file can be read and written, whatever its mode."""
    _find(path)


def urandom(size: int, /) -> bytes:
    import _random

    _state.entropy += 1 << 32
    return _random.Random(_state.entropy).getrandbits(8 * size).to_bytes(size)


def strerror(number: int, /) -> str:
    known = (message for _, code, message in _ERRORS.values() if code == number)
    return next(known, f"Unknown error {number}")


def _constant(value: object) -> Any:
    return staticmethod(lambda *arguments: value)


getpid, getppid, cpu_count = _constant(100), _constant(1), _constant(1)
getuid = geteuid = getgid = getegid = _constant(1000)
getlogin, umask, isatty = _constant("student"), _constant(0o022), _constant(False)
putenv = unsetenv = fsync = set_inheritable = _constant(None)


class terminal_size(tuple[int, int]):
    columns = property(lambda size: size[0])
    lines = property(lambda size: size[1])


def get_terminal_size(fd: int = 1, /) -> terminal_size:
    return terminal_size((80, 24))


def system(command: str) -> int:
    # Scripts clear the screen this way, or turn on its colours, which needs no process.
    words = command.replace("|", " ").replace("&", " ").replace(";", " ").lower().split()
    if set(words) <= {"clear", "cls"} or words[0] in ("color", "title", "chcp"):
        return 0
    _refuse_process()


def _refuse_process(*arguments: object, **options: object) -> NoReturn:
    raise NotAvailable("Running another program")


pipe = _refuse_process


def _exit(status: int) -> NoReturn:
    raise SystemExit(status)


_OWN = ("annotations", "errno", "sys", "reset", "HOME", "NotAvailable", "TYPE_CHECKING")
__all__ = [name for name in list(globals()) if not name.startswith("_") and name not in _OWN]
