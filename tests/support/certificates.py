"""Self-signed certificates, made by the `openssl` command."""

import subprocess
from pathlib import Path
from typing import NamedTuple


class Certificate(NamedTuple):
    path: Path
    key_path: Path


def self_signed(folder, names):
    """`names` is a subjectAltName, such as "DNS:localhost,IP:127.0.0.1"."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    made = Certificate(Path(folder) / "certificate.pem", Path(folder) / "key.pem")
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=test"
    )
    files = ["-out", made.path, "-keyout", made.key_path]
    subprocess.run(
        [*command.split(), "-addext", f"subjectAltName={names}", *files], check=True, capture_output=True
    )
    return made
