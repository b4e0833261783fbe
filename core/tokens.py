"""Secrets for keys, kiosks and links. Only their hashes are stored."""

import hashlib
import hmac
import re
import secrets
from base64 import urlsafe_b64encode

# The fixed prefix lets the log formatter, and secret scanners, recognise any of them.
TOKEN_PATTERN = re.compile(r"fs_[\w-]{32}")


def new_token() -> str:
    return f"fs_{secrets.token_urlsafe(24)}"


def derived_token(token: str, purpose: str) -> str:
    """A second token made from `token`. It is the same for the same purpose, and as hard to guess."""
    derived = hmac.digest(token.encode(errors="replace"), purpose.encode(errors="replace"), "sha256")
    return f"fs_{urlsafe_b64encode(derived[:24]).decode()}"


def digest(token: str) -> str:
    """A fast hash is enough: a token has 192 random bits."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
