"""Starting and stopping, with real processes."""

import os
import signal
import socket
import stat
import subprocess
import sys

import psutil
import pytest
from django.conf import settings

from talishar_site.hosting.postgres import postmaster
from talishar_site.hosting.postgres.cluster import Cluster
from tests.servers import healthy, wait_until
from tests.site.install import Install, Visitor

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    return Install(tmp_path_factory.mktemp("serve"))


@pytest.mark.drill
@pytest.mark.parametrize(
    ("how", "workers"), [(signal.SIGINT, "1"), (signal.SIGTERM, "2"), (signal.SIGHUP, "2")]
)
def test_a_signal_stops_everything(install, how, workers):
    if signal.getsignal(how) == signal.SIG_IGN:
        how = signal.SIGTERM  # The server would inherit that, as it should under nohup.
    with install.serving("--workers", workers) as server:
        assert server.stop(how) == 0
        assert not healthy(server.url)
        assert install.postgres_pid() is None


@pytest.mark.drill
def test_a_command_leaves_the_servers_postgres_running_and_stops_its_own(install):
    with install.serving() as server:
        postgres = install.postgres_pid()
        assert "Accounts: none yet" in install.run("reset_link", "Nobody").stderr
        assert install.postgres_pid() == postgres
        assert healthy(server.url)
    assert "[X] 0001_initial" in install.run("showmigrations", "accounts").stdout
    assert install.postgres_pid() is None


def test_the_server_restarts_a_killed_postgres(install):
    with install.serving() as server:
        killed = install.postgres_pid()
        os.kill(killed, signal.SIGKILL)
        wait_until(lambda: install.cluster.answers() and healthy(server.url), "a new Postgres")
        assert install.postgres_pid() != killed


def test_a_start_after_a_kill_takes_over_port_and_postgres_and_prints_a_new_link(install):
    with install.serving("--workers", "2") as first:
        first.stop(signal.SIGKILL)
        wait_until(lambda: not healthy(first.url), "the workers to follow")
        with install.serving("--port", first.url.rpartition(":")[2]) as second:
            with Visitor(second.url) as visitor:
                assert visitor.get(first.setup_link).status_code == 404
                assert visitor.get(second.setup_link).status_code == 200
            second.stop()
            assert install.postgres_pid() is None


@pytest.mark.drill
def test_a_taken_port_is_named(install):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        done = install.run("--port", port)
    assert done.returncode == 1
    assert f"Port {port} is already in use" in done.stderr
    assert install.postgres_pid() is None


@pytest.mark.drill
def test_other_accounts_cannot_read_the_data(install):
    install.run("migrate")
    for path in (install.data / "secret-key", install.cluster.home, install.cluster.log):
        assert not stat.S_IMODE(path.stat().st_mode) & 0o077
    assert len((install.data / "secret-key").read_text()) >= 50


@pytest.mark.drill
@pytest.mark.parametrize(
    ("args", "env", "advice"),
    [
        (["--host", "0.0.0.0"], {"TALISHAR_DEBUG": "1"}, "TALISHAR_DEBUG shows visitors"),
        ([], {"TALISHAR_SECRET_KEY": "changeme"}, "could be guessed"),
        ([], {"TALISHAR_PUBLIC_URL": "games.example.org"}, "must look like https://"),
        ([], {"TALISHAR_TIME_ZONE": "Middle/Earth"}, "such as Europe/London"),
        ([], {"TALISHAR_ACTIONS_PER_MINUTE": "lots"}, "must be a whole number"),
        ([], {"DATABASE_URL": "sqlite:///db"}, "needs Postgres"),
        ([], {"DATABASE_URL": "postgres:///db?host=/nowhere"}, "Cannot connect to the database"),
    ],
)
def test_bad_settings_refuse_to_start_and_say_why(install, args, env, advice):
    done = install.run("--port", 0, *args, **env)
    assert done.returncode == 1
    assert advice in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.drill
def test_the_deploy_checks_pass_with_a_public_url(tmp_path):
    done = Install(tmp_path).run(
        "check", "--deploy", "--fail-level=WARNING", TALISHAR_PUBLIC_URL="https://games.example.org"
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("claim", ["a stranger", "another Postgres", "nothing"])
def test_after_a_power_cut_it_starts_and_signals_no_stranger(install, claim, django_db_setup):
    with install.serving():
        files = [install.cluster.data / "postmaster.pid", *install.cluster.sockets.glob("*.lock")]
        left = {file: file.read_text() for file in files}
        owner = install.cluster.data.stat().st_uid
    as_owner = {"user": owner} if os.geteuid() == 0 else {}
    with subprocess.Popen(["sleep", "600"], **as_owner) as stranger:
        try:
            neighbour = postmaster.running_on(Cluster(settings.DATA_DIR).data)
            pid = stranger.pid if claim == "a stranger" else neighbour.pid
            for file, text in left.items():
                file.write_text(
                    "" if claim == "nothing" else f"{pid}\n{text.partition(chr(10))[2]}"
                )
                os.chown(file, owner, -1)
            install.cluster.stop()
            with install.serving() as server:
                assert server.stop() == 0
            assert stranger.poll() is None
            assert Cluster(settings.DATA_DIR).answers()
        finally:
            stranger.kill()


@pytest.mark.drill
@pytest.mark.skipif(sys.platform != "linux", reason="It is systemd that removes these.")
def test_postgres_has_nothing_that_a_logout_takes_away(install):
    with install.serving() as server:
        postgres = psutil.Process(install.postgres_pid())
        assert not [each for each in postgres.memory_maps() if each.path.startswith("/dev/shm/")]
        segment = (install.cluster.data / "postmaster.pid").read_text().splitlines()[6].split()[1]
        subprocess.run(["ipcrm", "-m", segment], check=True)
        assert install.cluster.answers()
        assert healthy(server.url)


@pytest.mark.drill
@pytest.mark.parametrize("lost", ["data/pg_dynshmem/*", ".s.PGSQL.5432"])
def test_a_postgres_that_will_never_answer_again_is_replaced(install, lost):
    with install.serving() as server:
        broken = install.postgres_pid()
        folder = install.cluster.home if "/" in lost else install.cluster.sockets
        for file in folder.glob(lost):
            file.unlink()
        wait_until(lambda: install.postgres_pid() not in (broken, None), "a new Postgres")
        wait_until(lambda: healthy(server.url), "the site")
