"""The live connection, /v1/live. It needs the extra `live`."""
