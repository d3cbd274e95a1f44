"""Frozen code that brings stored data forward. It imports nothing else of ours.

`to_version_N` turns the plain data of version N - 1 into that of version N. Migrations call its
functions on the database's rows, and the importers call them through `files`. Once a version is
released, what its upgrade does must never change.
"""
