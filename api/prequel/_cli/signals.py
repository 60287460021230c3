"""Lets a command clean up when it is told to end."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager

ENDINGS = (signal.SIGTERM, signal.SIGHUP)


class _Ended(BaseException):
    def __init__(self, number: int) -> None:
        self.number = number


@contextmanager
def cleaning_up_when_ended() -> Iterator[None]:
    """Unwind as for Ctrl-C, which stops builds and removes copies, and then die of the signal."""

    def unwind(number: int, _: object) -> None:
        for ending in caught:
            signal.signal(ending, signal.SIG_IGN)
        raise _Ended(number)

    # nohup asks for a signal to be ignored.
    caught = [ending for ending in ENDINGS if signal.getsignal(ending) == signal.SIG_DFL]
    received = None
    for ending in caught:
        signal.signal(ending, unwind)
    try:
        yield
    except _Ended as ended:
        received = ended.number
    finally:
        for ending in caught:
            signal.signal(ending, signal.SIG_DFL)
    if received:
        os.kill(os.getpid(), received)
