import socket
from contextlib import suppress

import pytest
import trustme

from tests.running import free_port, wait_for
from tests.servers import REDIS

ASK = """
from celery import current_app
from core.serving.health import broker_is_up
try:
    current_app.connection().connect()
    print("connected", broker_is_up())
except Exception as error:
    print("refused" if "CERTIFICATE_VERIFY_FAILED" in str(error) else error, broker_is_up())
"""


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "trusted", "answer"),
    [
        ("127.0.0.1", True, "connected True"),
        ("127.0.0.1", False, "refused False"),
        ("other.test", True, "refused False"),
    ],
)
def test_rediss_needs_a_trusted_certificate_for_its_host(new_site, tmp_path, name, trusted, answer):
    if not REDIS:
        pytest.skip("redis-server is not installed")
    authority, port, pem = trustme.CA(), free_port(), tmp_path / "redis.pem"
    authority.issue_cert(name).private_key_and_cert_chain_pem.write_to_path(pem)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    options = f"?ssl_ca_certs={tmp_path}/ca.pem" if trusted else ""
    site = new_site(FACESITE_REDIS_URL=f"rediss://127.0.0.1:{port}/0{options}")
    tls = ["--tls-port", str(port), "--tls-cert-file", pem, "--tls-key-file", pem, "--tls-auth-clients", "no"]
    site.spawn(REDIS, "--port", "0", "--bind", "127.0.0.1", "--save", "", *tls)
    wait_for(lambda: is_listening(port), what="Redis")

    assert site.command("shell", "--no-imports", "-c", ASK).stdout.strip() == answer
