from django.db import connection
from django.test.utils import CaptureQueriesContext


def statements(work, /, *args, **kwargs):
    with CaptureQueriesContext(connection) as made:
        work(*args, **kwargs)
    return [each["sql"] for each in made]


def queries(work, /, *args, **kwargs):
    return len(statements(work, *args, **kwargs))
