#!/usr/bin/env python3
"""Serves the site on this machine alone, with the headers that let a page use threads."""

import argparse
import contextlib
import functools
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class IsolatingHandler(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        self.send_header("Cross-Origin-Opener-Policy", "same-origin")
        self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
        super().end_headers()


class Server(ThreadingHTTPServer):
    request_queue_size = 64  # the page asks for all of its files at once


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Example: %(prog)s dist/site --port 8080")
    parser.add_argument("site", type=Path, help="the folder that tools/package.sh wrote")
    parser.add_argument("--port", type=int, default=8000, help="default: %(default)s; 0 picks a free one")
    parser.add_argument("--plain", action="store_true", help="leave the headers out, as a plain host does")
    options = parser.parse_args()
    if not (options.site / "index.html").is_file():
        parser.error(f"{options.site} has no index.html")
    handler = SimpleHTTPRequestHandler if options.plain else IsolatingHandler
    try:
        server = Server(("127.0.0.1", options.port), functools.partial(handler, directory=str(options.site)))
    except (OSError, OverflowError) as error:
        parser.error(f"cannot use port {options.port}: {error}")
    print(f"Open http://127.0.0.1:{server.server_port}/", flush=True)
    with server, contextlib.suppress(KeyboardInterrupt):
        server.serve_forever()


if __name__ == "__main__":
    main()
