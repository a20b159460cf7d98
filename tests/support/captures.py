"""HAR files that are made up, entry by entry."""

import base64
import json

HOST = "https://api.shop.test"
# Planted wherever a capture holds a secret.
SECRET = "s3cr3t-planted"


def call(path, response=None, *, method="GET", sent=None, status=200, media=None, coding=None):
    """A body is a document, or text or bytes as they were sent."""
    headers = [{"name": "Set-Cookie", "value": f"session={SECRET}"}]
    headers += [{"name": "Content-Encoding", "value": coding}] * bool(coding)
    url = path if "://" in path else HOST + path
    request = {
        "method": method,
        "url": f"{url}{'&' if '?' in url else '?'}token={SECRET}",
        "headers": [{"name": "Authorization", "value": f"Bearer {SECRET}"}],
    }
    if sent is not None:
        request["postData"] = _content(sent, media)
    answer = {"status": status, "headers": headers, "content": _content(response, media)}
    return {"request": request, "response": answer}


def har(*entries):
    return json.dumps({"log": {"version": "1.2", "creator": {"name": "test"}, "entries": entries}})


def _content(body, media):
    content = {"mimeType": media or "application/json"}
    if isinstance(body, bytes):
        return {**content, "text": base64.b64encode(body).decode(), "encoding": "base64"}
    if body is None or isinstance(body, str):
        return {**content, "text": body or ""}
    return {**content, "text": json.dumps(body, separators=(",", ":"))}
