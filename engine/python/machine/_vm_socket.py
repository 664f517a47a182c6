"""The `_socket` module: enough for the library to import, with no network behind it."""

from __future__ import annotations

import _vm_posix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

AF_UNSPEC, AF_INET, AF_INET6 = 0, 2, 10
SOCK_STREAM, SOCK_DGRAM = 1, 2
SOL_SOCKET, SO_REUSEADDR, IPPROTO_TCP, AI_PASSIVE = 1, 2, 6, 1
has_ipv6 = False
error, timeout = OSError, TimeoutError


class gaierror(OSError):
    pass


class herror(OSError):
    pass


def _refuse(*arguments: object, **options: object) -> NoReturn:
    raise _vm_posix.NotAvailable("The network")


class socket:
    __slots__ = ()
    __init__ = _refuse

    def close(self) -> None:
        """One that was refused is still closed when it is freed."""


getaddrinfo = gethostbyname = gethostbyaddr = _refuse


def gethostname() -> str:
    return "playground"


def getdefaulttimeout() -> None:
    return None
