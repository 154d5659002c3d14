"""The Action's SARIF file, against the standard's schema and what GitHub adds to it."""

import json
import os
from pathlib import Path
from typing import Any

import pytest
from jsonschema import Draft4Validator, FormatChecker

from runner import Runner
from support import FAULTY, GOOD, copy_skill, write, write_broken_skill


@pytest.fixture(scope="module")
def validator() -> Draft4Validator:
    schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text())
    return Draft4Validator(schema, format_checker=FormatChecker())


def sarif_of(runner: Runner) -> Any:
    return json.loads((runner.workspace / runner.run({"sarif-file": "report.sarif"}).outputs["sarif-file"]).read_text())


def test_a_report_without_findings(runner: Runner, validator: Draft4Validator) -> None:
    copy_skill(GOOD, runner.workspace)
    log = sarif_of(runner)
    validator.validate(log)
    assert log["runs"][0]["results"] == []


def test_a_report_with_findings(runner: Runner, validator: Draft4Validator) -> None:
    copy_skill(FAULTY, runner.workspace)
    write_broken_skill(runner.workspace / "技能 #1 [new]/notes")
    write(runner.workspace / "empty/SKILL.md", "")
    log = sarif_of(runner)
    validator.validate(log)

    rules, results = log["runs"][0]["tool"]["driver"]["rules"], log["runs"][0]["results"]
    assert len(results) >= 5
    for rule in rules:
        assert rule["help"]["text"]
        assert all(0 < len(rule[key]["text"]) <= 1024 for key in ("shortDescription", "fullDescription"))
    for result in results:
        assert rules[result["ruleIndex"]]["id"] == result["ruleId"]
        assert list(result["partialFingerprints"]) == ["skillLintLineHash/v1"]
        assert len(result["locations"][0]["physicalLocation"]["region"]) == 4

    # The schema must be able to say no, also to a path that is no URI.
    results[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] = "技能 #1 [new]"
    assert not validator.is_valid(log)
