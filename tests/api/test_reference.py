import re
import subprocess
import sys
from pathlib import Path

from tests.api.server import MODERATOR_KEY

CHECKS = "not_a_server_error,status_code_conformance,response_schema_conformance"


def test_the_docs_page_loads_nothing_from_elsewhere(api):
    links = re.findall(r'(?:src|href)="([^"]*)"', api.game.get("/docs").text)

    assert len(links) == 3
    assert [api.game.get(link).status_code for link in links if link.startswith("/")] == [200] * 3


def test_schemathesis_finds_no_server_error_and_no_undocumented_reply(api, tmp_path):
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{api.url}/openapi.json"]
    command += ["--seed=1", "--max-examples=10", "--phases=examples,fuzzing", f"--checks={CHECKS}"]
    command += [f"--header=Authorization: Bearer {MODERATOR_KEY}"]
    command += [f"--header=X-Goog-Api-Key: {MODERATOR_KEY}", "--suppress-health-check=all"]

    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, env={})

    assert result.returncode == 0, result.stdout
    counted = api.game.get("/metrics").text
    for route in "/v1/events", "/v1/batch", "/v1/moderations", "/v1alpha1/comments:analyze":
        assert f'route="{route}",status="200"' in counted
