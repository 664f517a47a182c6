"""The `_signal` module. Handlers can be set, and no signal ever comes."""

SIG_DFL, SIG_IGN = 0, 1
SIGINT, SIGKILL, SIGTERM = 2, 9, 15
NSIG = 65


def default_int_handler(number: int, frame: object, /) -> None:
    raise KeyboardInterrupt


_handlers: dict[int, object] = {SIGINT: default_int_handler}


def getsignal(number: int, /) -> object:
    return _handlers.get(number, SIG_DFL)


def signal(number: int, handler: object, /) -> object:
    previous = getsignal(number)
    _handlers[number] = handler
    return previous
