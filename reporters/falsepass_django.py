"""The project's own Django test runner, writing each result to Falsepass's report."""

from django.conf import settings
from django.test.utils import get_runner

from falsepass_unittest import Result, report


class Runner(get_runner(settings)):
    def get_resultclass(self):
        own = super().get_resultclass()
        return type("Result", (Result, own), {}) if own else Result

    def setup_databases(self, **kwargs):
        try:
            return super().setup_databases(**kwargs)
        except EOFError:
            # Django asked whether to destroy it, which only its owner can answer.
            raise SystemExit(
                "\nError: The test database exists already. Drop it, "
                "or add --keepdb or --noinput to tests.command in falsepass.json."
            ) from None

    def run_tests(self, *args, **kwargs):
        failures = super().run_tests(*args, **kwargs)
        # A runner that hands over to another framework gives only its total.
        if not Result.was_used:
            report.add(status="failed" if failures else "passed")
        report.seal()
        return failures
