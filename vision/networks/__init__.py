"""The two neural networks, prepared for ONNX Runtime."""
