"""The production web server."""

import socket
from collections import deque

from cheroot import wsgi
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application

from core.serving.gateway import Gateway, QuietConnection
from core.web.limits import MAX_WAITING
from vision.cores import CORES

THREADS = CORES + MAX_WAITING + 6  # some stay free for pages, and to refuse an overload


class _NewestFirst(deque):
    append = deque.appendleft


def listen(host: str, port: int) -> wsgi.Server:
    """Take the port. Connections wait until `serve()` is called on the result."""
    server = wsgi.Server(
        (host, port),
        get_wsgi_application(),
        numthreads=THREADS,
        request_queue_size=socket.SOMAXCONN,
        server_name="Facesite",
        timeout=30,
        shutdown_timeout=2,
    )
    # Wake the thread that worked last: its caches are warm, and the others need no database connection.
    server.requests._queue.not_empty._waiters = _NewestFirst()
    server.gateway, server.ConnectionClass = Gateway, QuietConnection
    server.keep_alive_conn_limit = 500  # each kiosk keeps a connection
    server.max_request_header_size = 64 * 1024
    try:
        server.prepare()
    except OSError as error:
        if "in use" in str(error):
            raise CommandError(f"Port {port} is already in use. Choose another with --port.") from error
        raise CommandError(
            f"Cannot listen on {host}, port {port}. Check --host and --port: {error}"
        ) from error
    return server
