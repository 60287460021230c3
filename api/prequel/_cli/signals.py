"""Lets a command that builds clean up when it is told to end."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager

from prequel._library.build_process import stop_all_builds

ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class _Ended(BaseException):
    def __init__(self, number: int) -> None:
        self.number = number


@contextmanager
def cleaning_up_when_ended() -> Iterator[None]:
    """Stop the builds and unwind, which removes their copies, and then die of the signal."""

    def unwind(number: int, _: object) -> None:
        for ending in handlers:
            signal.signal(ending, signal.SIG_IGN)
        stop_all_builds()
        raise KeyboardInterrupt if number == signal.SIGINT else _Ended(number)

    # nohup asks for a signal to be ignored.
    handlers = {
        ending: signal.signal(ending, unwind)
        for ending in ENDINGS
        if signal.getsignal(ending) != signal.SIG_IGN
    }
    received = None
    try:
        yield
    except _Ended as ended:
        received = ended.number
    finally:
        for ending, handler in handlers.items():
            signal.signal(ending, handler)
    if received:
        os.kill(os.getpid(), received)
