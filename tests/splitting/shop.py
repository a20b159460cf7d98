"""A small shop on loopback, whose page makes a session's calls to eight endpoints."""

import gzip
import json
import re
import threading
from collections import defaultdict
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from payloadbench.examples.responses import member
from payloadbench.examples.words import Words
from tests.support.captures import SECRET

PAGE = """<title>Shop</title><script type="module">
const ask = (path, body, method = "POST") => fetch(`${path}?token=SECRET`, {
  method: body ? method : "GET", body: body && JSON.stringify(body),
  headers: { Authorization: "Bearer SECRET", "Content-Type": "application/json" },
}).then((reply) => reply.text());
await ask("/api/feed");
await ask("/api/users/me");
for (const id of [17, 18, 404]) await ask(`/api/orders/${id}`);
for (const _ of [1, 2]) await ask(`/api/users/${crypto.randomUUID()}`);
await ask("/api/prices");
await ask("/api/cart", { sku: "A-1", count: 2 }, "PUT");
await ask("/graphql", { operationName: "Stock", query: "query Stock { stock { sku left } }" });
for (const batch of [0, 1, 2, 3]) {
  const event = (_, n) => ({ name: "screen_view", screen: `page_${n % 7}`, at: batch * 999 + n });
  await ask("/api/events", { events: Array.from({ length: 150 }, event) });
}
await ask("/app.js.map");
await fetch("OTHER/collect", { method: "POST", body: '{"seen":1}', mode: "no-cors" });
document.title = "Done";
</script>""".replace("SECRET", SECRET)


def _answer(route, words):
    """The document, and whether the server compresses it."""
    return {
        "/api/feed": ({"members": [member(words, n) for n in range(12)]}, True),
        "/api/users/me": ({"name": words.title(), "admin": False}, False),
        "/api/users/{id}": (member(words, 1), False),
        "/api/orders/{id}": ({"id": words.uuid(), "note": words.paragraph(4)}, True),
        "/api/prices": ({"cents": [n * 37 % 9973 for n in range(400)]}, False),
        "/api/cart": ({"lines": 1, "total": 1250}, False),
        "/graphql": ({"data": {"stock": [{"sku": "A-1", "left": 3}]}}, False),
        "/app.js.map": ({"version": 3, "sources": [], "mappings": ""}, False),
    }.get(route, (None, False))


@contextmanager
def shop():
    """Yields its address, and the bodies that it saw: by method, route and direction."""
    seen, words = defaultdict(list), Words("shop")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path = self.path.partition("?")[0]
            route = re.sub(r"/[0-9a-f-]*\d[0-9a-f-]*$", "/{id}", path)
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if path == "/":
                return self.reply(200, PAGE.replace("OTHER", other).encode(), "text/html")
            if path.endswith("/404"):
                return self.reply(401, b'{"error":"expired"}')
            document, packed = _answer(route, words)
            body = json.dumps(document, separators=(",", ":")).encode() if document else b""
            for direction, content in (("request", sent), ("response", body)):
                if content and path.startswith(("/api", "/graphql")):
                    name = route + "#Stock" * (route == "/graphql")
                    seen[self.command, name, direction].append((content, packed))
            return self.reply(200 if body else 204, body, packed=packed)

        do_POST = do_PUT = do_GET

        def reply(self, status, body, media="application/json", packed=False):
            body = gzip.compress(body, 6) if packed else body
            self.send_response(status)
            self.send_header("Content-Type", media)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Set-Cookie", f"session={SECRET}")
            if packed:
                self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with _serving(Handler) as address, _serving(Handler) as other:
        yield address, seen


@contextmanager
def _serving(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
