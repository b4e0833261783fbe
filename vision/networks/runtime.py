"""ONNX Runtime, silent and single-threaded."""

import os
import threading
from typing import Any

from numpy.typing import NDArray

from vision.cores import CORES

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, on import

import onnxruntime

onnxruntime.disable_telemetry_events()  # on Windows they have a switch of their own

INPUT = "image"
HAS_8_BIT_MAX = tuple(map(int, onnxruntime.__version__.split(".")[:2])) >= (1, 24)  # Intel Macs get 1.23

# More runs at once than cores finish no sooner, and the runtime keeps the memory that each one took.
_cores = threading.Semaphore(CORES)


class Session:
    """Runs on the caller's thread, so simultaneous requests are what fills the cores. Safe to share."""

    def __init__(self, model: bytes, any_size: bool = False) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.inter_op_num_threads = 1
        options.enable_mem_pattern = not any_size  # it would remember a plan for every image size ever seen
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self._input = self._session.get_inputs()[0].name

    def run(self, image: NDArray[Any]) -> list[NDArray[Any]]:
        with _cores:
            return [output[0] for output in self._session.run(None, {self._input: image[None]})]
