"""Exits with 0 if the server in this container can reach its Redis, and with 1 if not."""

import os
import sys
from http.client import HTTPConnection

port = os.environ.get("MOOKAO_PORT") or os.environ.get("PORT") or "8000"
connection = HTTPConnection("127.0.0.1", int(port), timeout=5)
try:
    connection.request("GET", "/readyz")
    status = connection.getresponse().status
except OSError as error:
    sys.exit(f"No answer on port {port}: {error}")
sys.exit(0 if status == 200 else f"/readyz answered {status}")
