from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from threading import Event, Thread


@contextmanager
def in_threads(loops: Iterable[Callable[[Event], None]]) -> Iterator[None]:
    """Run each loop in a thread. When the block ends, set the loops' event and wait for them."""
    stopping = Event()
    threads = [Thread(target=loop, args=[stopping]) for loop in loops]
    try:
        for thread in threads:
            thread.start()
        yield
    finally:
        stopping.set()
        for thread in filter(Thread.is_alive, threads):
            thread.join()
