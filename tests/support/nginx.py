"""A real nginx on loopback, with the manual's configuration."""

import re
import socket
import sys
from contextlib import suppress

from tests.support.manual import DEFAULT_URL, blocks
from tests.support.processes import Process, program

_AROUND = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path unused; uwsgi_temp_path unused; scgi_temp_path unused;
    server { listen 127.0.0.1:%d; %s }
}
"""


class Nginx(Process):
    """Serves `upstream` under /cards/. Without `websockets`, it lacks the lines that pass those on."""

    def __init__(self, folder, port, upstream, websockets=True):
        self.port, self.origin = port, f"http://127.0.0.1:{port}"
        self.url = f"{self.origin}/cards"
        [location] = blocks("docs/operating.md", "nginx")
        if not websockets:
            location = re.sub(r"proxy_set_header (Upgrade|Connection) .*", "", location)
        (folder / "nginx.conf").write_text(_AROUND % (port, location.replace(DEFAULT_URL, upstream)))
        binary = program("nginx", f"{sys.prefix}/nginx/usr/sbin/nginx", "/usr/sbin/nginx")
        super().__init__([binary, "-p", folder, "-c", "nginx.conf"], cwd=folder)

    def start(self):
        def listens():
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return True

        super().start().wait_until(listens, "nginx")
        return self
