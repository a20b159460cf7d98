"""Reads server-sent events: each event's data is a message."""

import re
from collections.abc import Callable

from payloadbench.payloads.envelopes import Opener
from payloadbench.payloads.payload import Claim, File, Payload
from payloadbench.payloads.text import decode_text

_FIELD = re.compile(r"(?:data|event|id|retry)?:")
# Protobuf's text can have a field called data, but its keys have no quotes.
_JSON_DATA = re.compile(r'(?m)^data: ?(?:[\[ ]*\{(?:\s+data:)?\s*"|<)')
_KIND = "Server-sent events"


def claim(file: File) -> Claim:
    if "event-stream" in file.media_type or file.name.lower().endswith(".sse"):
        return "sure" if _FIELD.match(file.start) else None
    # The last line of the start may be cut short.
    lines = list(filter(str.strip, re.split("[\r\n]", file.start)))
    if not lines or not all(map(_FIELD.match, lines[:-1] or lines)):
        return None
    if _JSON_DATA.search("\n".join(lines)):
        return "likely"
    has_data = any(line.startswith("data:") for line in lines)
    return "maybe" if has_data and not file.has_schema else None


def read_events(read: Callable[[File], Payload], file: File) -> Payload:
    texts, names = [], set()
    for event in re.split(r"\n[ \t]*\n", decode_text(file.name, file.data).lstrip()):
        fields = [line.partition(":")[::2] for line in event.split("\n")]
        if data := [value.removeprefix(" ") for name, value in fields if name == "data"]:
            texts.append("\n".join(data))
            names.add(dict(fields).get("event", "message").strip())
    file.limits.check("max_values", len(texts), f"The number of values in {file.name}")
    # Keep-alives and closing words such as [DONE] are no messages, nor is a bare count.
    structured = [text for text in texts if re.match(r"\s*(?:[{<]|\[(?![A-Z]))", text)]
    opener = Opener(file, read)
    opener.left_out = len(texts) - len(structured or texts)
    if (payload := opener.of_texts(Payload(file.name, _KIND, [*(structured or texts)]))) is None:
        raise opener.nothing_in("a stream of server-sent events")
    kinds = f", as one type of message though the events have {len(names):,} names"
    payload.notes.append(
        f"{file.name} holds server-sent events: each one's data was measured"
        f"{kinds * (len(names) > 1)}.{opener.rest()}"
    )
    return payload
