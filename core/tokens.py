"""Secrets for keys, kiosks and links. Only their hashes are stored."""

import hashlib
import re
import secrets

# The fixed prefix lets the log formatter, and secret scanners, recognise any of them.
TOKEN_PATTERN = re.compile(r"fs_[\w-]{32}")


def new_token() -> str:
    return f"fs_{secrets.token_urlsafe(24)}"


def digest(token: str) -> str:
    """A fast hash is enough: a token has 192 random bits."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
