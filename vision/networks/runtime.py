"""ONNX Runtime, silent and single-threaded."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, on import

import onnxruntime

Session = onnxruntime.InferenceSession


def open_session(model: bytes) -> Session:
    """A session that runs on the caller's thread, so that simultaneous requests are what fills the cores."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return Session(model, options, providers=["CPUExecutionProvider"])
