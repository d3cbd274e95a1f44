import httpx


def test_healthz_answers_when_the_database_does(server, transactional_db):
    assert httpx.get(f"{server}/healthz").text == "ok\n"
