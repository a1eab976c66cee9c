"""A pytest plugin that writes each result to Falsepass's report."""

import os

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
        crash = getattr(report.longrepr, "reprcrash", None) if report.failed else None
        _report.add(
            **self.place_of(report.nodeid),
            status=report.outcome,
            error=crash.message if crash else None,
            detail=report.longreprtext if report.failed else None,
        )
