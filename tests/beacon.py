"""A drand chain whose secret key the tests know, and a relay for it on loopback."""

import json
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

from py_arkworks_bls12381 import G1Point, G2Point, Scalar

from bot.rules import beacon

_SECRET = Scalar(2755)
CHAIN = replace(
    beacon.QUICKNET, public_key=bytes((G2Point() * _SECRET).to_compressed_bytes()).hex(), genesis=10**9
)


def signature(number):
    point = G1Point.hash_to_curve(beacon.message_of(number), beacon.DOMAIN) * _SECRET
    return bytes(point.to_compressed_bytes()).hex()


class Relay(HTTPServer):
    """`answer` gives the signature that it serves for a round, or None for an error."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.answer, self.asked = f"http://127.0.0.1:{self.server_port}", signature, []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        number = int(self.path.rpartition("/")[2])
        self.server.asked.append(number)
        given = self.server.answer(number)
        self.send_response(200 if given else 503)
        self.end_headers()
        self.wfile.write(json.dumps({"round": number, "signature": given}).encode())

    def log_message(self, *_):
        pass
