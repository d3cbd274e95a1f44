"""Django's password hashes, made in their lane: each takes a core for a third of a second."""

import base64
import hashlib

from django.contrib.auth import hashers
from django.db import connection
from django.utils.encoding import force_bytes

from common.heavy import jobs, queues


class Hasher(hashers.PBKDF2PasswordHasher):
    def encode(self, password: str, salt: str, iterations: int | None = None) -> str:
        # A command may hash inside its own transaction, where nothing is allowed to queue.
        if connection.in_atomic_block:
            return super().encode(password, salt, iterations)
        rounds = iterations or self.iterations
        given = ("sha256", force_bytes(password), force_bytes(salt), rounds)
        digest = jobs.run(queues.PASSWORDS, hashlib.pbkdf2_hmac, *given)
        return f"{self.algorithm}${rounds}${salt}${base64.b64encode(digest).decode()}"
