"""The YuNet detector: boxes, five landmarks and yaw."""

from vision.detectors.yunet.detector import YuNetDetector

__all__ = ["YuNetDetector"]
