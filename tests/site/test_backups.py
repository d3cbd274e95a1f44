import json
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from zipfile import ZipFile

import psutil
import psycopg
import pytest

from talishar_site.hosting import autobackups, backups
from talishar_site.hosting.postgres.programs import PostgresError
from tests.faults.audit import audited_logs
from tests.servers import wait_until
from tests.site.install import COMMAND, PASSWORD, Install, Visitor

pytestmark = pytest.mark.slow

IMAGE = bytes(range(256))


def names_in(install):
    with psycopg.connect(install.cluster.url()) as db:
        return [name for (name,) in db.execute("SELECT username FROM accounts_user")]


def run_together(install, *commands):
    """Most of a refused command's time is Python starting, so they need not take turns."""
    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda command: install.run(*command), commands))


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    """A site with a host, a campaign and an image, backed up while dice were being rolled."""
    install = Install(tmp_path_factory.mktemp("old"))
    with install.serving() as server, Visitor(server.url) as host, ThreadPoolExecutor() as pool:
        host.submit(server.setup_link, username="Éowyn", password=PASSWORD)
        install.table = host.act("/campaigns/sample/", game="talishar").url.path
        (install.data / "media/portraits").mkdir(parents=True)
        (install.data / "media/portraits/é.webp").write_bytes(IMAGE)
        character = re.search(r"/characters/(\w+)/wound/", host.get(install.table).text)[1]
        check = f"{install.table}talishar/characters/{character}/check/"
        backup = pool.submit(install.run, "backup", "site.zip")
        while not backup.done():
            assert host.act(check, track="mental", audience="public").status_code == 204
        assert backup.result().returncode == 0
        install.logs = install.call(audited_logs)
    return install


def test_a_backup_comes_back_on_an_empty_install(old, tmp_path):
    new = Install(tmp_path)
    done = new.run("restore", old.folder / "site.zip")
    assert done.returncode == 0, done.stderr
    shutil.copytree(old.data / "static", new.data / "static")  # Collecting them takes seconds.
    assert (new.data / "media/portraits/é.webp").read_bytes() == IMAGE
    with new.serving() as server, Visitor(server.url) as host:
        [was], [now] = old.logs, new.call(audited_logs)
        assert now == was[: len(now)]
        assert now[-1]["kind"] == "check"
        with psycopg.connect(new.cluster.url()) as db, pytest.raises(psycopg.IntegrityError):
            db.execute("UPDATE campaigns_entry SET clock = 0")

        assert server.setup_link is None
        assert host.sign_in("ÉOWYN")
        with host.screen(old.table) as screen:
            host.act(f"{old.table}say/", to="", text="2d6")
            assert "Éowyn rolls 2d6" in screen.read()["cards"][0]["summary"]
        refused = new.run("restore", "--replace", old.folder / "site.zip")
        assert "Stop it, then restore" in refused.stderr
        assert wait_until(lambda: list(new.data.glob("backups/daily-*.zip")), "the daily backup")


def test_nothing_is_overwritten_unasked(old):
    with old.cluster.running():
        for done in run_together(old, ["restore", "site.zip"], ["backup", "site.zip"]):
            assert "--replace" in done.stderr


def test_replacing_keeps_a_backup_of_what_was_there(old):
    (old.data / "media/later.webp").write_bytes(IMAGE)
    assert old.run("restore", "--replace", "site.zip").returncode == 0
    assert not (old.data / "media/later.webp").exists()
    with ZipFile(max(old.data.glob("backups/before-restore-*.zip"))) as kept:
        assert kept.read("media/later.webp") == IMAGE


@pytest.mark.parametrize(
    ("part", "content", "message"),
    [
        ("talishar-backup.json", "<html>", "not a Talishar backup"),
        ("talishar-backup.json", json.dumps({"migrations": [["play", "9999"]]}), "newer Talishar"),
        ("database.sql", "CREATE TABLE half (id int); nonsense;", "psql failed"),
    ],
)
def test_a_bad_backup_changes_nothing(old, part, content, message):
    with ZipFile(old.folder / "site.zip") as good, ZipFile(old.folder / "bad.zip", "w") as bad:
        for name in good.namelist():
            bad.writestr(name, content if name == part else good.read(name))
    with old.cluster.running():
        assert message in old.run("restore", "--replace", "bad.zip").stderr
        assert names_in(old) == ["Éowyn"]
    assert (old.data / "media/portraits/é.webp").exists()


def test_a_migration_is_preceded_by_a_backup(old):
    with old.cluster.running():
        assert old.run("migrate", "sessions", "zero").returncode == 0
        assert not list(old.data.glob("backups/before-migration-*.zip"))
        assert old.run("reset_link", "Éowyn").returncode == 0
    (backup,) = old.data.glob("backups/before-migration-*.zip")
    with ZipFile(backup) as archive:
        dump = archive.read("database.sql").decode()
    assert "Éowyn" in dump
    assert "django_session" not in dump


def test_only_the_last_few_of_each_kind_are_kept(transactional_db, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    (tmp_path / "backups").mkdir()
    earlier = [tmp_path / f"backups/daily-2020-01-0{day}-000000.zip" for day in range(1, 10)]
    other = tmp_path / "backups/before-migration-2019-01-01-000000.zip"
    for file in (*earlier, other):
        file.touch()
    made = autobackups.make("daily")
    assert set((tmp_path / "backups").iterdir()) == {*earlier[3:], made, other}


def test_no_command_but_those_that_found_a_site_makes_one(old, tmp_path):
    good = (old.folder / "site.zip").read_bytes()
    astray = Install(tmp_path)
    no_site = f"no Talishar site in {astray.data}"
    refusals = {
        ("backup", old.folder / "site.zip", "--replace"): no_site,
        ("reset_link", "Éowyn"): no_site,
        ("bakcup",): "Unknown command",
        ("restore", "mistyped.zip"): "Cannot restore mistyped.zip: No such",
        ("restore", __file__): "not a Talishar backup",
        ("restore",): "required: file",
    }
    for done, reason in zip(run_together(astray, *refusals), refusals.values(), strict=True):
        assert done.returncode == 1
        assert reason in done.stderr
    assert not astray.data.exists()

    astray.run("migrate", "accounts")
    assert "no accounts" in astray.run("backup", old.folder / "site.zip", "--replace").stderr
    with old.cluster.running():
        elsewhere = {"DATABASE_URL": old.cluster.url()}
        done = astray.run("backup", old.folder / "site.zip", "--replace", **elsewhere)
    assert "None of this site's pictures" in done.stderr
    assert (old.folder / "site.zip").read_bytes() == good


@pytest.mark.parametrize("fault", ["short dump", "bad disk"])
def test_a_backup_is_checked_before_it_replaces_another(db, tmp_path, monkeypatch, fault):
    def cut_short(tool, *args):
        args[-1].write_text("CREATE TABLE half")

    def garble(path):
        with path.open("r+b") as file:
            file.seek(path.stat().st_size // 2)
            file.write(bytes(100))

    if fault == "short dump":
        monkeypatch.setattr("talishar_site.hosting.postgres.client.run", cut_short)
    else:
        monkeypatch.setattr("talishar_site.hosting.backups._sync", garble)
    (tmp_path / "site.zip").write_text("The good one")
    with pytest.raises((OSError, PostgresError), match=r"before the end|read back damaged"):
        backups.write(tmp_path / "site.zip")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["The good one"]


def move(data):
    return data.rename(data.with_name("moved"))


def delete(data):
    """Moved first, since a server that is writing to it can outrun `rmtree`."""
    shutil.rmtree(move(data), ignore_errors=True)


@pytest.mark.parametrize("how", [delete, move])
@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has abstract sockets.")
def test_restore_refuses_while_a_server_runs_on_a_directory_that_has_gone(old, tmp_path, how):
    new = Install(tmp_path)
    # Quicker than founding a site. Unlike copytree, cp keeps the owner of Postgres's files.
    subprocess.run(["cp", "-a", old.data, new.data], check=True)
    with new.serving():
        postgres = psutil.Process(new.postgres_pid())
        try:
            how(new.data)
            assert "Stop it, then restore" in new.run("restore", old.folder / "site.zip").stderr
            assert not new.cluster.data.exists()
        finally:
            with suppress(psutil.NoSuchProcess):
                postgres.send_signal(signal.SIGQUIT)


def test_restore_refuses_while_a_server_elsewhere_uses_the_database(old, tmp_path):
    with old.serving():
        other = Install(tmp_path, DATABASE_URL=old.cluster.url())
        done = other.run("restore", "--replace", old.folder / "site.zip")
    assert "Stop it, then restore" in done.stderr


def test_a_dump_by_a_newer_postgres_restores_on_this_one(old, tmp_path):
    """What 17.6 and later write, with a setting that no release knows."""
    with ZipFile(old.folder / "site.zip") as good, ZipFile(tmp_path / "new.zip", "w") as newer:
        sql = re.sub(r"(?m)^\\(un)?restrict .*", "", good.read("database.sql").decode())
        head = "\\restrict abc\nSET transaction_timeout = 0;\nSET some_day = 0;\n"
        newer.writestr("database.sql", f"{head}{sql}\n\\unrestrict abc\n")
        for name in set(good.namelist()) - {"database.sql"}:
            newer.writestr(name, good.read(name))
    with old.cluster.running():
        with psycopg.connect(old.cluster.url()) as db:
            db.execute("UPDATE accounts_user SET username = 'Dernhelm'")
        assert old.run("restore", "--replace", tmp_path / "new.zip").returncode == 0
        assert names_in(old) == ["Éowyn"]


@pytest.mark.parametrize(
    ("command", "leaves"),
    [
        (["backup", "game data/backups/killed.zip"], "backups/.backup-*"),
        (["restore", "--replace", "site.zip"], ".restore-*"),
    ],
)
def test_the_next_start_clears_up_after_a_kill(old, command, leaves):
    (old.data / "backups").mkdir(exist_ok=True)
    with old.cluster.running():
        # The command waits for this lock, half-way through.
        with psycopg.connect(old.cluster.url()) as db:
            db.execute("LOCK TABLE campaigns_entry")
            with subprocess.Popen([*COMMAND, *command], cwd=old.folder, env=old.env) as process:
                wait_until(lambda: list(old.data.glob(leaves)), "it to begin")
                process.kill()
        pictures = set(old.data.glob("media/images/*"))
        (old.data / "media/images/half-uploaded.webp").write_bytes(IMAGE)
        with old.serving():
            assert not list(old.data.glob(leaves))
            assert set(old.data.glob("media/images/*")) == pictures != set()
