import pytest
from django.db.models import Func, TextField

from accounts.models import User
from common import sql


@pytest.mark.parametrize("name", ["o'neil", "100%s", "$1", "back\\slash", "Zoë"])
def test_a_streamed_statement_takes_any_text_as_text(db, name):
    User.objects.bulk_create([User(username=name), User(username="other")])

    assert list(sql.streamed(User.objects.filter(username=name).values_list("username"))) == [
        (name,)
    ]


def test_a_streamed_statement_is_planned_for_its_own_values(db):
    User.objects.create(username="ana")
    asked = Func(function="current_query", output_field=TextField())

    [(statement,)] = sql.streamed(User.objects.filter(username="ana").values_list(asked))

    assert "'ana'" in statement
