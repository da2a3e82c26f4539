"""A network between browser and server, on loopback. A test can cut it, stall it, or lead it elsewhere."""

import socket
import threading
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit


class Proxy(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.target, self.connections = None, set()
        self.flowing = threading.Event()
        self.flowing.set()
        threading.Thread(target=self.serve_forever, args=[0.2], daemon=True).start()

    def lead_to(self, server):
        """Drop every connection to another server. New ones go to `server`, or nowhere if it is None."""
        if server == self.target:
            return
        self.target = server
        for connection in list(self.connections):
            _close(connection)

    @contextmanager
    def stalled(self):
        """Sockets stay open, and what is sent on them waits."""
        self.flowing.clear()
        try:
            yield
        finally:
            self.flowing.set()

    def __exit__(self, *exception):
        self.lead_to(None)
        self.shutdown()
        self.server_close()


class _Relay(BaseRequestHandler):
    def handle(self):
        self.server.connections.add(self.request)
        if target := self.server.target:
            address = ("127.0.0.1", urlsplit(target.url).port)
            with suppress(ConnectionRefusedError), socket.create_connection(address) as upstream:
                threading.Thread(
                    target=_pump, args=[upstream, self.request, self.server.flowing], daemon=True
                ).start()
                _pump(self.request, upstream, self.server.flowing)
        self.server.connections.discard(self.request)


def _pump(source, sink, flowing):
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(65_536):
            flowing.wait()
            sink.sendall(data)
    _close(sink)


def _close(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
