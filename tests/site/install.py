"""A real install in a scratch folder, driven as its host would drive it."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from talishar_site.hosting.postgres.cluster import Cluster
from tests.live.screens import Screen
from tests.servers import ROOT, healthy, wait_until

PASSWORD = "seven-league boots"
# CI points this at a wheel's command as well.
COMMAND = (
    [os.environ["TEST_TALISHAR_COMMAND"]]
    if "TEST_TALISHAR_COMMAND" in os.environ
    else [sys.executable, ROOT / "manage.py"]
)


@dataclass
class Server:
    process: subprocess.Popen
    said: str
    url: str

    @property
    def setup_link(self):
        found = re.search(r"http\S+/setup/\S+", self.said)
        return found and found[0]

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(60)


class Install:
    def __init__(self, folder: Path, **env):
        self.folder = folder
        self.data = folder / "game data"
        self.cluster = Cluster(self.data)
        self.env = {**os.environ, "TALISHAR_DATA_DIR": str(self.data), **env}
        for name in ("TALISHAR_SECRET_KEY", "DJANGO_SETTINGS_MODULE", "DJANGO_ALLOW_ASYNC_UNSAFE"):
            self.env.pop(name, None)
        folder.mkdir(exist_ok=True)

    def run(self, *args, **env):
        return subprocess.run(
            [*COMMAND, *map(str, args)],
            cwd=self.folder,
            env=self.env | env,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )

    def call(self, function):
        """Run a function of the tests' on this install's database, and give what it returns."""
        name = function.__name__
        code = f"from {function.__module__} import {name}; import json; print(json.dumps({name}()))"
        done = self.run("shell", "-v0", "-c", code, PYTHONPATH=str(ROOT))
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def postgres_pid(self):
        file = self.cluster.data / "postmaster.pid"
        return int(file.read_text().split()[0]) if file.exists() else None

    @contextmanager
    def serving(self, *args):
        output = self.folder / "output.txt"
        with output.open("w") as file:
            command = [*COMMAND, "--port", "0", *args]
            process = subprocess.Popen(command, cwd=self.folder, env=self.env, stdout=file)
        try:
            wait_until(lambda: process.poll() is not None or "Ctrl-C" in output.read_text(), "it")
            assert process.poll() is None, "The server did not start"
            said = output.read_text()
            server = Server(process, said, re.search(r"http://127\.0\.0\.1:\d+", said)[0])
            assert healthy(server.url)
            yield server
        finally:
            process.terminate()
            process.wait(60)
            self.cluster.stop()


class Visitor(httpx.Client):
    def __init__(self, base_url, **options):
        super().__init__(
            base_url=base_url, follow_redirects=True, trust_env=False, timeout=30, **options
        )

    def submit(self, url, **fields):
        page = self.get(url).raise_for_status()
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1]
        origin = str(self.base_url).rstrip("/")
        data = {"csrfmiddlewaretoken": token, **fields}
        return self.post(url, data=data, headers={"Origin": origin})

    def act(self, url, **fields):
        """Post as htmx does."""
        if not (token := self.cookies.get("csrftoken")):
            token = "t" * 32
            self.cookies.set("csrftoken", token, self.base_url.host)
        headers = {"Origin": str(self.base_url).rstrip("/"), "HX-Request": "true"}
        return self.post(url, data={"csrfmiddlewaretoken": token, **fields}, headers=headers)

    def screen(self, path, **options):
        """This visitor's page at `path`, with its socket open."""
        url = str(self.base_url.join(path))
        return closing(Screen(url, self.cookies["sessionid"], **options).connect())

    def sign_in(self, name, password=PASSWORD):
        """Whether it worked."""
        page = self.submit("/accounts/login/?next=/accounts/", username=name, password=password)
        return page.url.path == "/accounts/"
