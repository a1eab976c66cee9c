"""The sealed report of report.cjs, for Python."""

import hashlib
import os
from json import dumps

MAX_TEXT = 20_000


class Report:
    def __init__(self) -> None:
        path = os.environ.pop("FALSEPASS_REPORT")
        with open(path + ".key", "rb") as key:
            self._digest = hashlib.sha256(key.read())
        os.remove(path + ".key")
        self._file = open(path, "ab", buffering=0)

    def add(self, **result: object) -> None:
        known = {
            field: value[:MAX_TEXT] if isinstance(value, str) else value
            for field, value in result.items()
            if value is not None
        }
        line = (dumps(known) + "\n").encode()
        self._digest.update(line)
        self._file.write(line)

    def seal(self) -> None:
        self._file.write((self._digest.hexdigest() + "\n").encode())
        self._file.close()
