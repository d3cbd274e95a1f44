"""Django's password hasher, kept from slowing rolls: a hash takes a core for a third of a second.

hashlib releases the GIL, so a thread at low priority is enough, and no process is needed.
"""

from concurrent.futures import ThreadPoolExecutor

from django.contrib.auth import hashers
from django.db import connection

from common.heavy import jobs, priority, queues

_threads = ThreadPoolExecutor(queues.PASSWORDS.at_once, initializer=priority.lower_this_thread)


class Hasher(hashers.PBKDF2PasswordHasher):
    def encode(self, password: str, salt: str, iterations: int | None = None) -> str:
        # A management command may hash inside a transaction, which must not wait in a queue.
        if connection.in_atomic_block:
            return super().encode(password, salt, iterations)
        with jobs.turn_in(queues.PASSWORDS):
            return _threads.submit(super().encode, password, salt, iterations).result()
