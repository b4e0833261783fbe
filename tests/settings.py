"""Settings for tests that run in this process. Servers that tests start use the real ones."""

import atexit
import os
import shutil
import tempfile

from tests.faces import MODELS_DIR as _MODELS_DIR

for _name in [name for name in os.environ if name.startswith("FACESITE_") and "_TEST_" not in name]:
    del os.environ[_name]
os.environ |= {
    "FACESITE_DATA_DIR": tempfile.mkdtemp(prefix="facesite-tests-"),
    "FACESITE_MODELS_DIR": str(_MODELS_DIR),
    "FACESITE_DATABASE_URL": os.environ.get("FACESITE_TEST_DATABASE_URL", ""),
    "HF_HUB_OFFLINE": "1",
    "DJANGO_ALLOW_ASYNC_UNSAFE": "1",  # Playwright runs an event loop in the test's thread
}
atexit.register(shutil.rmtree, os.environ["FACESITE_DATA_DIR"], ignore_errors=True)

from facesite.settings import *  # noqa: E402, F403
from facesite.settings import DATA_DIR, DATABASES, SITE_HOSTS  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "facesite.sqlite3"}
SECRET_KEY = "for tests only"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
SETTLE_SECONDS = 0
SITE_HOSTS = [*SITE_HOSTS, "testserver"]
