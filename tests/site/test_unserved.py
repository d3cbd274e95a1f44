"""Commands on a site that has never been served, under the real settings."""

import pytest

from tests.servers import ROOT
from tests.site.install import Install

pytestmark = pytest.mark.slow


def test_a_campaign_with_a_scene_on_the_table_is_imported(tmp_path):
    site, release = Install(tmp_path), ROOT / "tests" / "releases" / "2"
    for command in (
        ["restore", release / "backup.zip"],
        ["import_campaign", release / "talishar-campaign.zip", "--owner", "rm"],
    ):
        done = site.run(*command)
        assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("/campaigns/")
    assert not (site.data / "static").exists()
