"""One adapter for each outside engine. The core reaches them through entry points."""

import os

# From the moment it is imported, ONNX Runtime stores a device id and reports to Microsoft. Both
# Silero and pyopenjtalk import it, and its own switch comes too late.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
