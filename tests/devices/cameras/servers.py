"""Real cameras on loopback: MediaMTX serves RTSP, and FFmpeg publishes to it and serves MJPEG."""

import json
import shutil
import socket
import subprocess

import pytest

from tests.running import free_port, wait_for

FFMPEG = shutil.which("ffmpeg")
MEDIAMTX = shutil.which("mediamtx")
USER, PASSWORD = "viewer", "s3cret@Zq9#x+y"

needs_servers = pytest.mark.skipif(not (FFMPEG and MEDIAMTX), reason="FFmpeg or MediaMTX is not installed")

ENCODERS = {
    "h264": ["-c:v", "libx264", "-preset", "ultrafast", "-g", "10"],
    "hevc": ["-c:v", "libx265", "-preset", "ultrafast", "-x265-params", "keyint=10:log-level=none"],
    "mjpeg": ["-c:v", "mjpeg", "-q:v", "4", "-huffman", "default", "-pix_fmt", "yuvj420p"],
}


def still_film(path, photo, size=(640, 480), codec="h264"):
    """One second of a photo, at ten frames a second."""
    fitted = "scale={0}:{1}:force_original_aspect_ratio=decrease,pad={0}:{1}:-1:-1".format(*size)
    film = ["-vf", f"{fitted},format=yuv420p,loop=9:1", *ENCODERS[codec], path]
    subprocess.run([FFMPEG, "-v", "error", "-y", "-r", "10", "-i", photo, *film], check=True)
    return path


class Programs:
    def __init__(self, folder):
        self.folder, self.port, self._started = folder, free_port(), []

    def _spawn(self, *command):
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        self._started.append(subprocess.Popen(command, cwd=self.folder, **quiet))
        return self._started[-1]

    def _loop(self, film, *output):
        return self._spawn(FFMPEG, "-re", "-stream_loop", "-1", "-i", film, "-c", "copy", *output)

    def close(self):
        """Kills them, as a power cut would."""
        for process in self._started:
            process.kill()
            process.wait()


class RtspServer(Programs):
    """Watching takes the password, by `authentication`, which is "digest" or "basic"."""

    def start(self, authentication="digest", **more):
        settings = {
            "rtspAddress": f"127.0.0.1:{self.port}",
            "rtspTransports": ["tcp"],
            "rtspAuthMethods": [authentication],
            **dict.fromkeys(("rtmp", "hls", "webrtc", "srt"), False),
            "authInternalUsers": [
                {"user": "any", "permissions": [{"action": "publish"}]},
                {"user": USER, "pass": PASSWORD, "permissions": [{"action": "read"}]},
            ],
            "paths": {"all_others": None},
        }
        (self.folder / "mediamtx.yml").write_text(json.dumps(settings | more))
        self.process = self._spawn(MEDIAMTX, "mediamtx.yml")
        wait_for(self._listens, what="MediaMTX")
        return self

    def url(self, path="door"):
        return f"rtsp://127.0.0.1:{self.port}/{path}"

    def play(self, film, path="door"):
        return self._loop(film, "-f", "rtsp", "-rtsp_transport", "tcp", self.url(path))

    def _listens(self):
        assert self.process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class MjpegServer(Programs):
    """It serves one connection, and must then be told to play again."""

    def url(self):
        return f"http://127.0.0.1:{self.port}/video"

    def play(self, film):
        self.close()
        kind = ["-content_type", "multipart/x-mixed-replace;boundary=ffmpeg"]
        self.process = self._loop(film, "-f", "mpjpeg", "-listen", "1", *kind, self.url())
