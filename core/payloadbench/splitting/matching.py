"""Finds which of the uploaded schemas' types, if any, describes a part."""

from collections.abc import Iterator
from contextlib import suppress

from payloadbench.errors import InputError, UnsupportedError
from payloadbench.formats.protobuf.descriptors import load
from payloadbench.formats.registry import LANGUAGES, coder_for
from payloadbench.formats.xml.specs import XsdSpec
from payloadbench.model.binding import Binder
from payloadbench.model.paths import MismatchError, listed
from payloadbench.model.types import Ref
from payloadbench.payloads.payload import File, Payload
from payloadbench.prepare import root_type
from payloadbench.prepare.events import Job
from payloadbench.prepare.schema_files import read_operations, read_schemas
from payloadbench.prepare.xml_payloads import XmlPayloads, is_declared
from payloadbench.splitting.types import Part, Piece

_SAMPLE = 50


class UploadedTypes:
    def __init__(self, job: Job) -> None:
        self.schemas, self._notes = read_schemas(job.schemas, job.limits)
        self._message = job.options.message
        self._undescribed: list[str] = []
        self.has_protobuf = "protobuf" in self.schemas
        self._operations = {
            (each.method, each.route): each for each in read_operations(job.schemas, job.limits)
        }
        self.routes = list(dict.fromkeys(route for _, route in self._operations))

    def match(self, file: File, payload: Payload | None, piece: Piece) -> tuple[bool, str | None]:
        """Whether the schemas describe it, and the root type where that is known."""
        part, is_whole = piece.part, not piece.options.payload_path
        if not self.schemas:
            return False, None
        if root := self._of_grpc_method(part):
            return True, root
        if part.method and is_whole and self._operations and "openapi" in self.schemas:
            # The document says what each endpoint carries, so nothing is guessed.
            operation = self._operations.get((part.method, part.route))
            if root := getattr(operation, part.direction or "", None):
                return True, root
        elif payload is None:
            # Perhaps only a schema can read it.
            return True, self._message
        elif isinstance(xsd := self.schemas.get("xsd"), XsdSpec):
            if is_declared(payload.sources, xsd.declared):
                return True, None
        elif root := self._fitting(payload, file):
            return True, root
        self._undescribed.append(file.name)
        return False, None

    def notes(self) -> Iterator[str]:
        yield from self._notes
        if self._undescribed:
            yield f"No uploaded type fits {listed(self._undescribed, 5)}, so a schema was inferred."

    def _of_grpc_method(self, part: Part) -> str | None:
        if self.has_protobuf and part.direction:
            pool = load(self.schemas["protobuf"].compiled).pool
            with suppress(KeyError, TypeError):
                method = pool.FindMethodByName(".".join(part.route.split("/")[-2:]))
                message = method.input_type if part.direction == "request" else method.output_type
                return str(message.full_name)
        return None

    def _fitting(self, payload: Payload, file: File) -> str | None:
        for id_, schema in self.schemas.items():
            with suppress(InputError, MismatchError, UnsupportedError):
                named = self._message and root_type.named_root(schema, self._message)
                xml = XmlPayloads([payload], None, file.limits) if payload.sources else None
                if named:
                    rooted = root_type.rooted(schema, named)
                elif xml:
                    rooted = xml.root_in(LANGUAGES[id_], schema)
                else:
                    sample = payload.documents[:_SAMPLE]
                    rooted = root_type.root_for_documents(LANGUAGES[id_], schema, sample)
                if xml:
                    xml.fit(rooted.model)
                binder = Binder(rooted.model, coder_for(LANGUAGES[id_], rooted))
                for document in payload.documents[:_SAMPLE]:
                    binder.bind(document)
                # Any two messages share a field or two, such as an id.
                fits = len(binder.filled) > 2 * len(binder.unknown_keys)
                if fits and isinstance(rooted.model.root, Ref):
                    return rooted.model.root.name
        return None
