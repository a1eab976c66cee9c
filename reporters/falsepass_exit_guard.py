"""Fails a test script that the code under test ends with a clean exit status."""

import atexit
import os
import re
import sys
import traceback
from pathlib import Path

TEST_NAME = re.compile(r"(?:^|[/\\_-])tests?[/\\._-]")


class Guard:
    def __init__(self, script: str, copy: str) -> None:
        self.script = script
        self.copy = copy
        self.pid = os.getpid()
        self.really_exit = os._exit
        self.escaping = None

    def check(self, code, frame) -> None:
        path = frame.f_code.co_filename
        is_project = path.startswith(self.copy) and "site-packages" not in path
        is_test = path == self.script or TEST_NAME.search(path.replace(self.copy, ""))
        if is_project and not is_test and not code and os.getpid() == self.pid:
            place = f'  File "{path}", line {frame.f_lineno}'
            print(place, "SystemExit: exit(0) ended the tests early", sep="\n", file=sys.stderr)
            sys.stderr.flush()
            self.really_exit(1)

    def exit_now(self, code) -> None:
        self.check(code, sys._getframe(1))
        self.really_exit(code)

    def trace(self, frame, event: str, details):
        """Follows only the script's top level: no hook sees the `SystemExit` that ends it."""
        if frame.f_back is not None or frame.f_globals.get("__name__") != "__main__":
            return None
        if event == "exception":
            self.escaping = details
        elif event == "line":
            self.escaping = None
        return self.trace

    def at_exit(self) -> None:
        kind, error, stack = self.escaping or (None, None, None)
        if kind is SystemExit:
            *_, (frame, _line) = traceback.walk_tb(stack)
            self.check(getattr(error, "code", error), frame)


def asserts(script: str) -> bool:
    return os.path.isfile(script) and b"assert" in Path(script).read_bytes()


def guard_script(script: str, copy: str, is_named: bool) -> None:
    """A script that the test command names is a test, whatever it is called, if it asserts."""
    if TEST_NAME.search(os.path.basename(script)) or (is_named and asserts(script)):
        guard = Guard(script, copy)
        os._exit = guard.exit_now
        sys.settrace(guard.trace)
        atexit.register(guard.at_exit)
