"""Frozen code that brings stored data forward. It imports nothing else of ours.

Released migrations run it, so change none of what it does.
"""
