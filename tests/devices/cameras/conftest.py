from contextlib import closing

import pytest

from tests.devices.cameras.servers import MjpegServer, RtspServer


@pytest.fixture
def rtsp_server(tmp_path):
    with closing(RtspServer(tmp_path)) as server:
        yield server


@pytest.fixture
def mjpeg_server(tmp_path):
    with closing(MjpegServer(tmp_path)) as server:
        yield server
