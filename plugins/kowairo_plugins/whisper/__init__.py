"""Whisper on ONNX Runtime: recognition, and the speech embedding of its early blocks."""
