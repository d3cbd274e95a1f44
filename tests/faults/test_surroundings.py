"""A real install, while the machine changes round it. Each skips for want of what it needs."""

import getpass
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from websockets.exceptions import InvalidStatus

from talishar_site.hosting.postgres import programs
from talishar_site.hosting.postgres.cluster import Cluster
from tests.journal.desk import picture
from tests.live.screens import Screen
from tests.servers import ROOT, free_port, healthy, wait_until
from tests.site.install import PASSWORD, Install, Visitor

pytestmark = pytest.mark.drill


def found_a_table(server, host):
    host.submit(server.setup_link, username="Éowyn", password=PASSWORD)
    return host.act("/campaigns/sample/", game="talishar").url.path


@pytest.fixture
def majors():
    """The oldest and the newest Postgres here. TEST_POSTGRES_BIN names a folder with another."""
    found = {*programs.installed(), *programs.bundled()}
    if other := os.environ.get("TEST_POSTGRES_BIN"):
        found |= set(programs._versions([Path(other)], "postgres"))
    if len({each.version for each in found}) < 2:
        pytest.skip("This needs two major versions of Postgres. Name one in TEST_POSTGRES_BIN.")
    return min(found), max(found)


def test_a_backup_moves_to_an_older_postgres(majors, tmp_path):
    old, new = (Install(tmp_path / str(v), TALISHAR_POSTGRES_BIN=str(bin)) for v, bin in majors)
    assert new.run("demo", "--password", PASSWORD).returncode == 0
    assert new.run("backup", tmp_path / "site.zip").returncode == 0
    done = old.run("restore", tmp_path / "site.zip")
    assert done.returncode == 0, done.stderr
    assert old.run("reset_link", "player1").returncode == 0


def test_after_a_major_upgrade_both_ways_in_the_message_work(majors, tmp_path, monkeypatch):
    (version, old), (_, new) = majors
    if any(each.version == version for each in programs.bundled()):
        pytest.skip("The older Postgres is in the [postgres] extra, so it cannot be taken away.")
    install = Install(tmp_path, TALISHAR_POSTGRES_BIN=str(old))
    install.run("demo", "--password", PASSWORD)
    with install.serving():
        wait_until(lambda: list(install.data.glob("backups/daily-*.zip")), "the daily backup")

    install.env["TALISHAR_POSTGRES_BIN"] = str(new)
    advice = install.run("--port", 0).stderr
    assert f"apt install postgresql-{version}" in advice
    (tmp_path / "bad.zip").write_text("No backup")
    assert "not a Talishar backup" in install.run("restore", "--replace", "bad.zip").stderr
    assert install.run("reset_link", "rm", TALISHAR_POSTGRES_BIN=str(old)).returncode == 0

    done = install.run(*shlex.split(advice.splitlines()[-1])[1:])
    assert done.returncode == 0, done.stderr
    monkeypatch.setenv("TALISHAR_POSTGRES_BIN", str(new))
    install = Install(tmp_path)
    with install.serving() as server, Visitor(server.url) as rm:
        assert rm.sign_in("rm")
    assert list(install.cluster.home.glob(f"data-{version}-*/PG_VERSION"))


@contextmanager
def pgbouncer(cluster):
    program = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")
    if not program:
        pytest.skip("This needs PgBouncer.")
    port, owner = free_port(), cluster.home.owner()
    with tempfile.NamedTemporaryFile("w", suffix=".ini") as config:
        config.write(
            f"[databases]\ntalishar = host={cluster.sockets} port=5432 user=talishar\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\n"
        )
        config.flush()
        as_owner = [] if owner == getpass.getuser() else ["--user", owner]
        with subprocess.Popen([program, "--quiet", *as_owner, config.name]) as process:
            try:
                yield f"postgres://talishar@127.0.0.1:{port}/talishar"
            finally:
                process.terminate()


def test_behind_pgbouncer_it_says_so_and_pages_poll():
    # PgBouncer can reach no socket in a folder of pytest's, nor one with a space in its path.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o711)
        cluster = Cluster(Path(folder), durable=False)
        with cluster.running(), pgbouncer(cluster) as url:
            install = Install(Path(folder, "site"), DATABASE_URL=url)
            with install.serving() as server, Visitor(server.url) as host:
                assert "every two seconds" in server.said
                table = found_a_table(server, host)
                screen = Screen(server.url + table, host.cookies["sessionid"])
                with pytest.raises(InvalidStatus):
                    screen.connect()
                host.act(f"{table}say/", to="", text="2d6")
                assert "Éowyn rolls 2d6" in screen.poll()["cards"][0]["summary"]
                assert "pooler" in host.get("/accounts/host/").text
                assert "at Postgres itself" in install.run("backup", "site.zip").stderr
                assert install.run("backup", "site.zip", DATABASE_URL=cluster.url()).returncode == 0
                assert host.get(f"{table}export/").content.startswith(b"PK")


@pytest.fixture
def small_disk(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", tmp_path]
    if (
        sys.platform != "linux"
        or subprocess.run(mount, capture_output=True, check=False).returncode
    ):
        pytest.skip("This needs leave to mount a small file system.")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def test_a_full_disk_is_called_that_and_the_site_recovers(small_disk):
    install, filler = Install(small_disk), small_disk / "filler"
    with install.serving() as server, Visitor(server.url) as host:
        table = found_a_table(server, host)
        headers = {"X-CSRFToken": host.cookies["csrftoken"], "HX-Request": "true"}

        def upload(content):
            return host.post(f"{table}images/new/", files={"picture": content}, headers=headers)

        with suppress(OSError), filler.open("wb", buffering=0) as file:
            while True:
                file.write(bytes(2**20))
        answers = [host.get("/healthz"), upload(picture().read()), host.get(f"{table}export/")]
        answers.append(upload(picture().read() + bytes(3 * 2**20)))
        said = (host.act(f"{table}say/", to="", text=os.urandom(900).hex()) for _ in range(500))
        answers.append(next(answer for answer in said if answer.status_code != 204))
        for answer in answers:
            assert (answer.status_code, "disk is full" in answer.text) == (503, True), answer.url

        filler.unlink()
        wait_until(lambda: healthy(server.url), "the site to recover")
        assert upload(picture().read()).status_code == 200


@pytest.mark.parametrize("upgrade", ["removed", "replaced"])
def test_run_rebuilds_an_environment_whose_python_has_changed(tmp_path, upgrade):
    for name in ("run", "talishar_site/hosting/postgres/programs.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    for name in ("requirements.txt", "requirements-postgres.txt"):
        (tmp_path / name).write_text("# Nothing, so that this needs no network.\n")
    (tmp_path / "manage.py").write_text("import pip; print('Serving')")

    def run():
        command = [sys._base_executable, tmp_path / "run"]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    assert run().stdout == "Serving\n"
    assert run().stderr == ""
    if upgrade == "removed":
        (tmp_path / ".venv/bin/python").unlink()
        (tmp_path / ".venv/bin/python").symlink_to(tmp_path / "python3.10")
    else:
        # A newer Python looks for its libraries under its own number.
        next(tmp_path.glob(".venv/lib/python3.*")).rename(tmp_path / ".venv/lib/python3.10")
    again = run()
    assert again.stdout == "Serving\n"
    assert "Installing Talishar's libraries" in again.stderr
