"""Finds which of the uploaded schemas' types, if any, describes a part."""

from collections.abc import Iterator
from contextlib import suppress

from payloadbench.errors import InputError, UnsupportedError
from payloadbench.formats.protobuf.descriptors import load
from payloadbench.formats.registry import LANGUAGES, coder_for
from payloadbench.model.binding import Binder
from payloadbench.model.paths import MismatchError, listed
from payloadbench.model.types import Document, Ref
from payloadbench.payloads.json_text import read_json
from payloadbench.payloads.payload import File
from payloadbench.prepare import root_type
from payloadbench.prepare.events import Job
from payloadbench.prepare.schema_files import read_operations, read_schemas
from payloadbench.splitting.types import Part

_SAMPLE = 50


class UploadedTypes:
    def __init__(self, job: Job) -> None:
        self._schemas, self._notes = read_schemas(job.schemas, job.limits)
        self._message = job.options.message
        self._undescribed: list[str] = []
        self.has_protobuf = "protobuf" in self._schemas
        self._operations = {
            (each.method, each.route): each for each in read_operations(job.schemas, job.limits)
        }
        self.routes = list(dict.fromkeys(route for _, route in self._operations))

    def match(self, file: File, part: Part) -> tuple[bool, str | None]:
        """Whether the schemas describe it, and the root type where that is known."""
        if not self._schemas:
            return False, None
        if root := self._of_grpc_method(part):
            return True, root
        if part.method and self._operations and "openapi" in self._schemas:
            # The document says what each endpoint carries, so nothing is guessed.
            operation = self._operations.get((part.method, part.route))
            if root := getattr(operation, part.direction or "", None):
                return True, root
        elif not file.starts_as_json and not file.named:
            # Perhaps only a schema can read it.
            return True, self._message
        else:
            with suppress(InputError):
                if root := self._fitting(read_json(file).documents[:_SAMPLE]):
                    return True, root
        self._undescribed.append(file.name)
        return False, None

    def notes(self) -> Iterator[str]:
        yield from self._notes
        if self._undescribed:
            yield f"No uploaded type fits {listed(self._undescribed, 5)}, so a schema was inferred."

    def _of_grpc_method(self, part: Part) -> str | None:
        if self.has_protobuf and part.direction:
            pool = load(self._schemas["protobuf"].compiled).pool
            with suppress(KeyError, TypeError):
                method = pool.FindMethodByName(".".join(part.route.split("/")[-2:]))
                message = method.input_type if part.direction == "request" else method.output_type
                return str(message.full_name)
        return None

    def _fitting(self, documents: list[Document]) -> str | None:
        for id_, schema in self._schemas.items():
            with suppress(InputError, MismatchError, UnsupportedError):
                named = self._message and root_type.named_root(schema, self._message)
                if named:
                    rooted = root_type.rooted(schema, named)
                else:
                    rooted = root_type.root_for_documents(LANGUAGES[id_], schema, documents)
                binder = Binder(rooted.model, coder_for(LANGUAGES[id_], rooted))
                for document in documents:
                    binder.bind(document)
                # Any two messages share a field or two, such as an id.
                fits = len(binder.filled) > 2 * len(binder.unknown_keys)
                if fits and isinstance(rooted.model.root, Ref):
                    return rooted.model.root.name
        return None
