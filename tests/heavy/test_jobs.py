import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import psutil
import pytest
import pyvips
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.db import connection, transaction
from django.test import Client, RequestFactory

from accounts.models import User
from common.heavy import fair_share, jobs, priority, scratch
from common.heavy.passwords import Hasher
from common.heavy.queues import PICTURES, Busy, JobQueue
from scenes import cutting
from tests.heavy import work
from tests.servers import ROOT, wait_until

QUEUE = JobQueue("tests", at_once=1, seconds=30, megabytes=200)


@pytest.fixture(autouse=True)
def apart(settings, monkeypatch):
    monkeypatch.setenv("TALISHAR_TEST_SERVER", "1")
    settings.HEAVY_WORK_APART = True


@contextmanager
def lingering(folder, start):
    with ThreadPoolExecutor(1) as thread:
        job = thread.submit(start)
        wait_until(lambda: job.done() or (folder / "pid").exists(), "the job")
        try:
            yield
        finally:
            (folder / "pid").unlink(missing_ok=True)
        job.result()


def test_a_job_runs_apart_at_low_priority():
    assert jobs.run(QUEUE, os.getpid) != os.getpid()
    assert jobs.run(QUEUE, os.nice, 0) > os.nice(0)


def test_its_refusal_is_the_callers():
    with pytest.raises(work.Wordy) as refusal:
        jobs.run(QUEUE, work.refuse)
    assert str(refusal.value) == "No: not today."


@pytest.mark.parametrize("job", [(work.hoard, 150), (work.spin,), (os._exit, 1)])
def test_a_job_past_its_limits_is_stopped_and_frees_its_queue(job):
    queue = replace(QUEUE, seconds=1, megabytes=100, waiting=0)
    with pytest.raises(jobs.TooHeavy):
        jobs.run(queue, *job)
    assert jobs.run(queue, abs, -2) == 2


@pytest.mark.slow
def test_the_widest_map_is_cut_within_its_queues_memory(tmp_path):
    source = tmp_path / "wide.jpg"
    pyvips.Image.black(16_000, 2000, bands=3).jpegsave(str(source))
    assert jobs.run(PICTURES, cutting.cut, source, tmp_path) == (16_000, 2000)


@pytest.mark.parametrize("limit", [{"waiting": 0}, {"timeout": 0.1}])
def test_past_the_bound_the_answer_is_busy(tmp_path, limit):
    queue = replace(QUEUE, **limit)
    # A copy has its own queue, as another server process has.
    elsewhere = replace(QUEUE, timeout=0.1)
    with lingering(tmp_path, lambda: jobs.run(queue, work.linger, tmp_path)):
        for full in (queue, elsewhere):
            with pytest.raises(Busy, match="busy with other tests"):
                jobs.run(full, abs, -2)
        assert jobs.run(replace(queue, name="others"), abs, -2) == 2
    assert jobs.run(queue, abs, -2) == 2


def test_progress_is_shown_to_the_browser_that_waits_and_no_other(tmp_path):
    request = RequestFactory().post("/", headers={"Cookie": "csrftoken=mine"})
    view = fair_share.FairShareMiddleware(lambda request: jobs.run(QUEUE, work.linger, tmp_path))

    def seen(cookie):
        return Client().get("/progress/", headers={"Cookie": f"csrftoken={cookie}"}).json()

    with lingering(tmp_path, lambda: view(request)):
        wait_until(lambda: seen("mine") == {"doing": "Lingering", "fraction": 0.25}, "progress")
        assert seen("theirs") is None
    assert seen("mine") is None


def test_a_job_holds_no_connection_or_lock_and_may_have_its_own(transactional_db):
    User.objects.create_user("Ana")
    assert jobs.run_with_django(QUEUE, work.names) == ["Ana"]
    assert connection.connection is None
    view = transaction.atomic(lambda request: jobs.run(QUEUE, abs, -2))
    with pytest.raises(RuntimeError):
        fair_share.FairShareMiddleware(view)(None)


def test_a_killed_server_leaves_no_job_lock_or_file(tmp_path, settings):
    code = f"""
from pathlib import Path
from common.heavy import jobs, queues, scratch
from tests.heavy import work
with scratch.folder(prefix="scratch-killed"):
    jobs.run(queues.JobQueue("tests", 1, 30, 200), work.linger, Path({str(tmp_path)!r}))
"""
    env = os.environ | {"DJANGO_SETTINGS_MODULE": "talishar_site.settings"}
    setup = "import django; django.setup()"
    with subprocess.Popen([sys.executable, "-c", setup + code], cwd=ROOT, env=env) as server:
        wait_until((tmp_path / "pid").exists, "the job")
        job = psutil.Process(int((tmp_path / "pid").read_text()))
        scratch.sweep()
        assert list(scratch.home().glob("scratch-killed*"))
        server.kill()
    wait_until(lambda: not job.is_running() or job.status() == psutil.STATUS_ZOMBIE, "its end")
    scratch.sweep()
    assert not list(scratch.home().glob("scratch-killed*"))
    assert jobs.run(QUEUE, abs, -2) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux's threads have priorities.")
def test_a_password_is_hashed_in_this_process_at_low_priority(monkeypatch):
    monkeypatch.setattr(PBKDF2PasswordHasher, "encode", lambda *_: (os.getpid(), os.nice(0)))
    ours = os.nice(0)
    assert Hasher().encode("sésame", "salt") == (os.getpid(), min(19, ours + priority.NICENESS))
    assert os.nice(0) == ours


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux lets us choose cores.")
def test_jobs_and_passwords_leave_a_core_free(monkeypatch):
    monkeypatch.setattr(PBKDF2PasswordHasher, "encode", lambda *_: os.sched_getaffinity(0))
    ours = os.sched_getaffinity(0)
    others = (ours - {min(ours)}) or ours
    assert jobs.run(QUEUE, os.sched_getaffinity, 0) == others
    assert Hasher().encode("sésame", "salt") == others
    assert os.sched_getaffinity(0) == ours


def test_a_password_hash_is_the_one_that_django_makes():
    given = ("sésame", "some salt", 1000)
    assert Hasher().encode(*given) == PBKDF2PasswordHasher().encode(*given)
