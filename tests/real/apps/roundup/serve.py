"""Serves a tracker at /desk/. Usage: serve.py FOLDER PORT

Roundup's own server refuses to run as root.
"""

import sys
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIServer, make_server
from wsgiref.util import shift_path_info

from roundup.cgi.wsgi_handler import RequestDispatcher

folder, port = sys.argv[1:]
tracker = RequestDispatcher(folder)


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True
    request_queue_size = 64


def application(environ, start_response):
    if shift_path_info(environ) != "desk":
        start_response("404 Not Found", [])
        return []
    return tracker(environ, start_response)


make_server("127.0.0.1", int(port), application, Server).serve_forever()
