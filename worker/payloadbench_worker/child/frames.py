"""What a child tells its parent. Never pickle: a child has read uploads, and is not trusted."""

from collections.abc import Iterable, Iterator
from typing import IO, Any

import msgspec
from pydantic import BaseModel

_HEADER_BYTES = 8


class Finished(msgspec.Struct):
    """The last frame of work that succeeded."""


class Failed(msgspec.Struct):
    """The last frame of work that would fail again."""

    title: str
    detail: str
    file: str | None = None
    line: int | None = None
    column: int | None = None
    roots: list[str] = []


class OutOfMemory(msgspec.Struct):
    """The last frame of work that reached the cap."""


class File(msgspec.Struct):
    """Part of what an errand makes. It is kept under its SHA-256."""

    content: bytes


def write_frame(pipe: IO[bytes], event: object) -> None:
    named = (type(event).__name__, event)
    try:
        content = msgspec.msgpack.encode(named, enc_hook=_dump)
    except UnicodeEncodeError:
        content = msgspec.msgpack.encode(_escape_surrogates(named))
    pipe.write(len(content).to_bytes(_HEADER_BYTES, "little"))
    pipe.write(content)
    pipe.flush()


def read_frames(pipe: IO[bytes], event_types: Iterable[type], longest: int) -> Iterator[Any]:
    """Ends when the pipe does, even in mid-frame."""
    types = {kind.__name__: kind for kind in (*event_types, Finished, Failed, OutOfMemory)}
    while len(header := pipe.read(_HEADER_BYTES)) == _HEADER_BYTES:
        length = int.from_bytes(header, "little")
        if length > longest or len(content := pipe.read(length)) < length:
            return
        name, body = msgspec.msgpack.decode(content, type=tuple[str, msgspec.Raw])
        yield msgspec.msgpack.decode(body, type=types[name], dec_hook=_validate)


def _dump(model: BaseModel) -> dict[str, Any]:
    return dict(model)


def _validate(kind: type[BaseModel], fields: Any) -> BaseModel:
    return kind.model_validate(fields)


def _escape_surrogates(value: Any) -> Any:
    """JSON can spell half a surrogate pair, and a note may quote it, but UTF-8 cannot hold it."""
    if isinstance(value, str):
        return value.encode(errors="backslashreplace").decode()
    if isinstance(value, list | tuple):
        return [_escape_surrogates(item) for item in value]
    if isinstance(value, dict):
        return {_escape_surrogates(key): _escape_surrogates(item) for key, item in value.items()}
    if isinstance(value, msgspec.Struct):
        return _escape_surrogates(_struct_fields(value))
    return _escape_surrogates(vars(value)) if hasattr(value, "__dict__") else value


def _struct_fields(struct: msgspec.Struct) -> dict[str, Any]:
    config = struct.__struct_config__
    tag = {config.tag_field: config.tag} if config.tag_field else {}
    return {**tag, **msgspec.structs.asdict(struct)}
