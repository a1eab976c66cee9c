"""A pytest plugin that writes each result to Falsepass's report."""

import os
import re
from itertools import takewhile

from falsepass_report import Report

# The workers of pytest-xdist load the plugin too, but only their parent reports.
_report = Report() if "FALSEPASS_REPORT" in os.environ else None


def pytest_configure(config) -> None:
    if _report and not config.pluginmanager.has_plugin("falsepass-reporter"):
        config.pluginmanager.register(Reporter(str(config.rootdir)), "falsepass-reporter")


class Reporter:
    def __init__(self, root: str) -> None:
        self.root = root
        self.interrupted = False

    def pytest_collectreport(self, report) -> None:
        if not report.passed:
            self.add(report)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        _report.add(**self.place_of(nodeid), status="running")

    def pytest_runtest_logreport(self, report) -> None:
        if report.when == "call" or not report.passed:
            self.add(report)

    def pytest_keyboard_interrupt(self) -> None:
        """Also called for `pytest.exit`, which can choose a clean exit status."""
        self.interrupted = True

    def pytest_sessionfinish(self, exitstatus: int) -> None:
        passed, failed, no_tests = 0, 1, 5
        if not self.interrupted and exitstatus in (passed, failed, no_tests):
            _report.seal()

    def place_of(self, nodeid: str) -> dict:
        path, _, name = nodeid.partition("::")
        return {"file": os.path.join(self.root, path), "name": name.replace("::", " > ") or None}

    def add(self, report) -> None:
        if report.outcome not in ("passed", "failed", "skipped"):
            return
        failure = failure_of(report) if report.failed else {}
        _report.add(**self.place_of(report.nodeid), status=report.outcome, **failure)


def failure_of(report) -> dict:
    examples = getattr(report.longrepr, "reprlocation_lines", None)
    if examples:
        return doctest_failure(*examples[0])
    crash = getattr(report.longrepr, "reprcrash", None)
    return {"error": crash.message if crash else None, "detail": report.longreprtext}


def doctest_failure(location, lines: list) -> dict:
    """pytest prints the docstring up to the example, and only then what went wrong."""
    shown = list(takewhile(re.compile(r"\d|\?\?\?|EXAMPLE").match, lines))
    outcome = [line for line in lines[len(shown) :] if line.strip()]
    example = shown[-1].partition(" ")[2].strip() if shown else ""
    if outcome and outcome[0].startswith("UNEXPECTED EXCEPTION"):
        error = outcome[-1].strip()
    else:
        error = "AssertionError: " + " ".join(" ".join([example, *outcome]).split())
    place = f"{location.path}:{location.lineno}: {location.message}"
    return {"error": error, "detail": "\n".join([example, *outcome, place])}
