"""Log lines that hold no secret and that user text cannot break in two."""

import logging
import re

from facesite.tokens import TOKEN_PATTERN


class Formatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return re.sub(r"[\x00-\x1f\x7f\x85\u2028\u2029]", " ", super().formatMessage(record))

    def format(self, record: logging.LogRecord) -> str:
        return TOKEN_PATTERN.sub("[secret]", super().format(record))
