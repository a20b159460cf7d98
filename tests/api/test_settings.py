import json
import logging
import re

import pytest
from pydantic import ValidationError

from payloadbench import locations
from payloadbench.limits import Limits
from payloadbench.logs import configure_logs
from payloadbench.settings import Settings


def test_the_docs_list_every_setting_and_no_other():
    page = (locations.sources() / "docs" / "settings.md").read_text()
    fields = {*Settings.model_fields, *Limits.model_fields}
    names = {name.upper() for name in fields - {"limits", "database_url", "redis_url"}}
    assert set(re.findall(r"PAYLOADBENCH_(\w+)", page)) == names


def test_an_empty_variable_counts_as_unset(monkeypatch):
    for name in ("PUBLIC_URL", "RETENTION_DAYS", "MAX_DEPTH"):
        monkeypatch.setenv(f"PAYLOADBENCH_{name}", "")
    settings = Settings()
    assert (settings.public_url, settings.retention_days) == (None, None)
    assert settings.limits.max_depth == 200


def test_the_public_url_is_an_origin():
    assert Settings(public_url="https://Bench.example/").public_url == "https://bench.example"
    for wrong in ("bench.example", "https://example.com/bench"):
        with pytest.raises(ValidationError, match="without a path"):
            Settings(public_url=wrong)


def test_a_json_log_is_one_object_a_line(capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging.root, "level", logging.root.level)
    configure_logs(Settings(log_format="json"))
    logging.getLogger("here").info("Task ended", extra={"run": "two\nlines"})
    [line] = capsys.readouterr().err.splitlines()
    expected = {"level": "info", "logger": "here", "message": "Task ended", "run": "two\nlines"}
    assert json.loads(line).items() >= expected.items()
