"""Log lines that hold no secret and that user text cannot break in two."""

import logging
import re
import traceback
from typing import Any

from core.tokens import TOKEN_PATTERN

CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


class Formatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return CONTROLS.sub(" ", super().formatMessage(record))

    def formatException(self, info: Any) -> str:
        """Only an error's first line is kept: PostgreSQL quotes the row, with its names, in the next."""
        parts = (part.strip("\n") for part in traceback.format_exception(*info))
        return "\n".join(
            part if part.startswith("  ") else CONTROLS.sub(" ", part.partition("\n")[0]) for part in parts
        )

    def format(self, record: logging.LogRecord) -> str:
        return TOKEN_PATTERN.sub("[secret]", super().format(record))
