"""The detectors: YuNet, and the three Haar views of the first paper."""
