"""Loopback servers that the tests start: a web site, and a scripted chat endpoint."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Site(ThreadingHTTPServer):
    """A route is a body, a (status, headers, body), or a function of the request that returns either."""

    daemon_threads = True

    def __init__(self, host="127.0.0.1"):
        super().__init__((host, 0), _Handler)
        self.routes, self.requests, self.connections = {}, [], 0
        self.url = f"http://{host}:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def verify_request(self, request, address):
        self.connections += 1
        return True

    def handle_error(self, request, address):
        """A client that hangs up is part of several tests."""

    def paths(self):
        return [request.path for request in self.requests]

    def stop(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(self)
        reply = self.server.routes.get(self.path, (404, {}, ""))
        reply = reply(self) if callable(reply) else reply
        status, headers, body = reply if isinstance(reply, tuple) else (200, {}, reply)
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in (
            {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(body)} | headers
        ).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


def completion(content, finish="stop", refusal=None):
    text = content if content is None or isinstance(content, str) else json.dumps(content)
    choice = {
        "index": 0,
        "finish_reason": finish,
        "message": {"role": "assistant", "content": text, "refusal": refusal},
    }
    return 200, {"Content-Type": "application/json"}, json.dumps({"choices": [choice], "usage": {"total_tokens": 42}})


class Chat(Site):
    """Answers with its script in order, and repeats the last entry. An entry may be a function of the user's text."""

    def __init__(self):
        super().__init__()
        self.script, self.asked = [], []
        self.routes["/v1/chat/completions"] = self._answer

    def _answer(self, request):
        self.asked.append(json.loads(request.body))
        entry = self.script[min(len(self.asked), len(self.script)) - 1]
        entry = entry(self.asked[-1]["messages"][1]["content"]) if callable(entry) else entry
        return entry if isinstance(entry, tuple) else completion(entry)


def slow(request):
    time.sleep(30)


def proposal(field, css, rows_css=None, **more):
    blank = dict.fromkeys(["after_label", "attribute", "json_path", "cut_after", "cut_before"])
    return {"rows_css": rows_css, "reads": [{"field": field, "css": css, **blank, **more}]}
