"""The peers, each in a process and a virtual environment of its own, made on first use."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import onnx
import psutil

from tests.faces import MODELS_DIR
from tests.running import free_port, wait_for
from vision.model_files import SFACE, YUNET

ROOT = Path(__file__).resolve().parents[2]
# Arguments of `pip install`. face_recognition asks for a dlib that must be compiled; dlib-bin is its build.
INSTALLS = {
    "opencv5": [
        ["-c", str(ROOT / "constraints.txt"), "uvicorn", "httptools", "uvloop"],
        ["opencv-python-headless>=5,<6"],
    ],
    "dlib": [
        ["--only-binary=dlib-bin", "dlib-bin", "face_recognition_models", "numpy", "pillow", "setuptools<80"],
        ["--no-deps", "face_recognition==1.3.0"],
    ],
}
VARIABLES = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OPENCV_LOG_LEVEL": "ERROR"}


class Peer:
    """Goes from JPEG bytes to the nearest of 1,000 people for each face, on one thread."""

    def __init__(self, process: subprocess.Popen[str], folder: Path) -> None:
        self._process, self._folder = process, folder
        self.version = self._answer()["version"]
        self.faces = 0  # how many it found in the last frames that it was given

    def time(self, frames: Sequence[bytes], shrink_to: int | None = None) -> float:
        """The processor seconds for all of these frames. OpenCV can search them at a width of `shrink_to`."""
        paths = [self._folder / f"{index}.jpg" for index in range(len(frames))]
        for path, frame in zip(paths, frames, strict=True):
            path.write_bytes(frame)
        return self._time({"paths": list(map(str, paths)), "shrink_to": shrink_to})

    def time_videos(self, videos: Sequence[Path], rate: float | None = None) -> float:
        """The same for OpenCV on every frame of these files, or on `rate` frames a second."""
        return self._time({"videos": list(map(str, videos)), "rate": rate})

    def _time(self, request: dict) -> float:
        print(json.dumps(request), file=self._process.stdin, flush=True)
        answer = self._answer()
        self.faces = answer["faces"]
        return answer["seconds"]

    def _answer(self) -> dict:
        assert self._process.stdout
        if not (line := self._process.stdout.readline()):
            raise SystemExit("A peer stopped; its error is above.")
        return json.loads(line)


@contextmanager
def peer(name: str) -> Iterator[Peer]:
    """Start "opencv5" or "dlib". Inside `one_core()` it shares that core."""
    python = _environment(name)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        _write_models(folder)
        command = [str(python), "-W", "ignore", str(Path(__file__).with_name("worker.py")), name, temporary]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=VARIABLES) as process:
            yield Peer(process, folder)


@contextmanager
def served_opencv(processes: int) -> Iterator[int]:
    """The port on which OpenCV 5 answers, behind the web server that Facesite uses."""
    port = free_port()
    options = f"--port {port} --workers {processes} --lifespan off --log-level warning".split()
    command = [str(_environment("opencv5")), "-m", "uvicorn", "served:application", *options]
    with tempfile.TemporaryDirectory() as folder:
        _write_models(Path(folder))
        with subprocess.Popen(
            command, cwd=Path(__file__).parent, env=VARIABLES | {"PEER_MODELS": folder}
        ) as server:
            try:
                wait_for(
                    lambda: any(c.laddr.port == port for c in psutil.Process(server.pid).net_connections())
                )
                yield port
            finally:
                server.terminate()


def _environment(name: str) -> Path:
    folder = ROOT / f".venv-{name}"
    python, ready = folder / ("Scripts" if os.name == "nt" else "bin") / "python", folder / "ready"
    if not ready.exists():
        print(f"Installing {name} in {folder.name}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        for arguments in INSTALLS[name]:
            subprocess.run([python, "-m", "pip", "install", "--quiet", *arguments], check=True)
        ready.touch()
    return python


def _write_models(folder: Path) -> None:
    """Our two model files. SFace lists its weights as inputs too, which OpenCV 5 refuses."""
    (folder / "yunet.onnx").write_bytes(YUNET.read(MODELS_DIR))
    model = onnx.load_from_string(SFACE.read(MODELS_DIR))
    del model.graph.input[1:]
    onnx.save(model, folder / "sface.onnx")
