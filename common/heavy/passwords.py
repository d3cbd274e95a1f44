"""Django's password hasher, kept from slowing rolls: a hash takes a core for a third of a second.

hashlib releases the GIL, so a thread at low priority is enough, and no process is needed.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

from django.contrib.auth import hashers
from django.db import connection

from common.heavy import jobs, queues

# Only Linux gives each thread a priority of its own. Elsewhere, the whole server would slow down.
_NICENESS = jobs.NICENESS if sys.platform == "linux" else 0
_threads = ThreadPoolExecutor(queues.PASSWORDS.at_once, initializer=os.nice, initargs=(_NICENESS,))


class Hasher(hashers.PBKDF2PasswordHasher):
    def encode(self, password: str, salt: str, iterations: int | None = None) -> str:
        # A management command may hash inside a transaction, which must not wait in a queue.
        if connection.in_atomic_block:
            return super().encode(password, salt, iterations)
        with jobs.turn_in(queues.PASSWORDS):
            return _threads.submit(super().encode, password, salt, iterations).result()
