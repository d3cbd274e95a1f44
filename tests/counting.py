from django.db import connection
from django.db.models.signals import post_init
from django.test.utils import CaptureQueriesContext


def statements(work, /, *args, **kwargs):
    with CaptureQueriesContext(connection) as made:
        work(*args, **kwargs)
    return [each["sql"] for each in made]


def queries(work, /, *args, **kwargs):
    return len(statements(work, *args, **kwargs))


def loaded(model, work, /, *args, **kwargs):
    rows = []

    def note(instance, **kwargs):
        rows.append(instance)

    post_init.connect(note, model)  # Weakly, so it ends with this call.
    work(*args, **kwargs)
    return list(rows)
