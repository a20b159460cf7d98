"""Reads a job's uploads: schemas with their roots, and payloads as documents."""

from dataclasses import dataclass
from functools import partial

from payloadbench.errors import InputError
from payloadbench.formats.avro import container
from payloadbench.formats.base import Decoded, Schema
from payloadbench.formats.openapi.examples import examples
from payloadbench.formats.openapi.reading import Spec, notes_for
from payloadbench.formats.registry import LANGUAGES, coder_for
from payloadbench.formats.xml.specs import XsdSpec
from payloadbench.model.documents import survey
from payloadbench.model.logical import Decimal
from payloadbench.model.rendering import render
from payloadbench.model.samples import sample
from payloadbench.model.types import Document, Model, Record, Ref, Scalar, innermost
from payloadbench.payloads.envelopes import Opener
from payloadbench.payloads.payload import Claim, File, Payload, Reader
from payloadbench.payloads.project_files import project_file
from payloadbench.payloads.reading import read_payload, schema_claim
from payloadbench.payloads.unwrapping import unwrap
from payloadbench.prepare import root_type
from payloadbench.prepare.events import Job
from payloadbench.prepare.respelling import respelled
from payloadbench.prepare.schema_files import read_schemas
from payloadbench.prepare.xml_payloads import XmlPayloads, markup_for_sample
from payloadbench.results import FORMAT_LABELS

SAMPLE_NAME = "generated-sample.json"

_SHARED_SCHEMA = (
    "One schema was inferred from all the payloads. Unrelated messages are smaller in runs of "
    "their own, which splitting by file (`split=file`) gives them."
)


@dataclass(frozen=True)
class Inputs:
    payloads: list[Payload]
    # By language. Schemas for the other languages are derived from the first.
    schemas: dict[str, Schema]
    notes: list[str]


def read_inputs(job: Job) -> Inputs:
    if not job.payloads and not job.schemas:
        raise InputError("Nothing to measure", "A run needs a payload or a schema.")
    return _Reader(job).read()


class _Reader:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.limits = job.limits
        self.schemas, self.notes = read_schemas(job.schemas, job.limits)
        # Languages whose root is known.
        self.settled: set[str] = set()

    def read(self) -> Inputs:
        self.apply_message()
        payloads: list[Payload] = []
        uploads = (File(u.name, u.content, self.limits, len(u.content)) for u in self.job.payloads)
        for file in unwrap(uploads):
            self.limits.check("max_payloads", len(payloads) + 1, "The number of payloads")
            payloads.append(self.payload(file, {payload.name for payload in payloads}))
        if not payloads and self.job.payloads:
            name = self.job.payloads[0].name
            raise InputError("Empty payload", f"{name} holds no files.", file=name)
        if in_xml := [payload for payload in payloads if payload.sources]:
            self.read_xml(in_xml)
        for payload in payloads:
            self.split_array(payload)
        payloads = payloads or [self.generated()]
        documents = [document for payload in payloads for document in payload.documents]
        for id_, schema in self.schemas.items():
            if id_ not in self.settled:
                self.settle(id_, root_type.root_for_documents(LANGUAGES[id_], schema, documents))
        # Documents are spelled as the language that they were decoded from spells them.
        decoded = {_language_of(payload.decoded) for payload in payloads if payload.decoded}
        order = sorted(self.schemas, key=lambda id_: id_ not in decoded)
        notes = [note for schema in self.schemas.values() for note in schema.notes]
        for id_, schema in self.schemas.items():
            is_own = all(p.decoded and _language_of(p.decoded) == id_ for p in payloads)
            self.schemas[id_], remarks = respelled(LANGUAGES[id_], schema, documents, is_own)
            notes += remarks + (notes_for(schema) if isinstance(schema, Spec) else [])
        notes += self.notes + [note for payload in payloads for note in payload.notes]
        if len(payloads) > 1 and not self.schemas:
            notes.append(_SHARED_SCHEMA)
        return Inputs(payloads, {id_: self.schemas[id_] for id_ in order}, notes)

    def apply_message(self) -> None:
        message = self.job.options.message
        if not message or not self.schemas:
            return
        for id_, schema in self.schemas.items():
            if name := root_type.named_root(schema, message):
                self.schemas[id_] = root_type.rooted(schema, name)
                self.settled.add(id_)
        if not self.settled:
            raise root_type.unknown_root(message, list(self.schemas.values()))

    def settle(self, id_: str, schema: Schema) -> None:
        root = schema.model.root
        was_open = id_ not in self.settled and len(schema.roots) > 1
        if was_open and isinstance(root, Ref) and root.name != schema.declared_root:
            self.notes.append(f"The {LANGUAGES[id_].label} root type is taken to be {root.name}.")
        self.schemas[id_] = schema
        self.settled.add(id_)

    def payload(self, file: File, taken: set[str]) -> Payload:
        name, copies = file.name, 1
        while name in taken:
            copies += 1
            name = f"{file.name} ({copies})"
        readers = [Reader(_is_container, self.avro_container)] + [
            Reader(partial(schema_claim, id_), partial(self.with_schema, id_))
            for id_, schema in self.schemas.items()
            if not isinstance(schema, Spec)
        ]
        file.has_schema = bool(self.schemas)
        file.has_decimals = any(_has_decimals(schema.model) for schema in self.schemas.values())
        read = partial(read_payload, schemas=readers)
        payload = Opener(file, read).opened(read(file), self.job.options.payload_path, self.schemas)
        payload.name, payload.uploaded_bytes = name, file.uploaded_bytes
        if sent_with := self.job.options.sent_with:
            payload.compression = None if sent_with == "none" else sent_with
        if looks_like := project_file(file):
            payload.notes.append(f"{name} was measured as a payload, but looks like {looks_like}.")
        if not payload.documents:
            raise InputError("Empty payload", f"{name} holds no messages.", file=name)
        payload.survey = survey(payload.documents, partial(self.check_extent, name))
        return payload

    def read_xml(self, payloads: list[Payload]) -> None:
        xml = XmlPayloads(payloads, self.schemas.get("xsd"), self.limits)
        if "xsd" in self.schemas:
            self.settle("xsd", xml.spec())
        elif self.schemas:
            id_ = min(self.schemas, key=lambda id_: id_ not in self.settled)
            if id_ not in self.settled:
                self.settle(id_, xml.root_in(LANGUAGES[id_], self.schemas[id_]))
            xml.fit(self.schemas[id_].model)
        self.notes += xml.notes()
        for payload in payloads:
            payload.sources = []
            payload.survey = survey(payload.documents, partial(self.check_extent, payload.name))

    def check_extent(self, name: str, values: int, depth: int) -> None:
        self.limits.check("max_values", values, f"The number of values in {name}")
        self.limits.check("max_depth", depth, f"The nesting in {name}")

    def split_array(self, payload: Payload) -> None:
        """A list of records, sent with the schema of one record, is that many messages."""
        items = payload.documents[0]
        if (
            len(payload.documents) > 1
            or payload.decoded
            or payload.markup
            or type(items) is not list
        ):
            return
        if not self.schemas or set(map(type, items)) != {dict}:
            return
        for id_, schema in self.schemas.items():
            if root_type.takes_list(LANGUAGES[id_], schema, items, id_ in self.settled):
                return
        payload.documents, payload.lines, payload.survey = items, [], survey(items)
        payload.own_format, payload.marks = None, payload.marks and payload.marks.at(0)
        payload.notes.append(
            f"{payload.name} is a list and the schema describes one item, so each item was "
            "measured as a message."
        )

    def with_schema(self, id_: str, file: File) -> Payload:
        name, data, language, schema = file.name, file.data, LANGUAGES[id_], self.schemas[id_]
        if id_ in self.settled:
            decoded = language.read_payload(name, data, schema, self.limits)
        else:
            schema, decoded = root_type.read_with_any_root(
                language, name, data, schema, self.limits
            )
            self.settle(id_, schema)
        label = FORMAT_LABELS[decoded.format]
        is_text = file.is_text and decoded.encoded != [data]
        payload = _from_decoded(name, f"{label} text" if is_text else label, decoded)
        if not is_text and len(decoded.documents) == 1:
            payload.own_format, payload.own_bytes = decoded.format, len(data)
        return payload

    def avro_container(self, file: File) -> Payload:
        name = file.name
        schema, decoded = container.read_container(name, file.data, self.limits)
        if "avro" not in self.schemas:
            self.settle("avro", schema)
        if self.schemas["avro"].model.reachable() != schema.model.reachable():
            note = f"{name} carries another schema than the run's, and was encoded with the run's."
            decoded = Decoded(decoded.format, decoded.documents, notes=[*decoded.notes, note])
        return _from_decoded(name, "Avro container", decoded)

    def generated(self) -> Payload:
        id_ = min(self.schemas, key=lambda id_: id_ not in self.settled)
        if id_ not in self.settled:
            self.settle(id_, root_type.root_without_payload(self.schemas[id_]))
        schema = self.schemas[id_]
        coder = coder_for(LANGUAGES[id_], schema)

        def generate() -> Document:
            return render(schema.model, [sample(schema.model, coder, self.limits)], coder)[0]

        decoded, origin = None, "a sample was generated from the schema"
        if isinstance(schema, Spec):
            alias = root_type.alias_named(schema, self.job.options.message or "")
            documents, origin = examples(schema, alias, generate)
        else:
            documents = [generate()]
            decoded = Decoded(_first_format(id_), documents)
        note = f"No payload was given, so {origin}. Real data may differ."
        return Payload(
            SAMPLE_NAME,
            "Generated sample",
            documents,
            notes=[note],
            decoded=decoded,
            markup=markup_for_sample(schema) if isinstance(schema, XsdSpec) else None,
            generated=True,
            survey=survey(documents),
        )


def _has_decimals(model: Model) -> bool:
    records = (found for found in model.definitions.values() if isinstance(found, Record))
    types = map(innermost, [model.root, *(field.type for r in records for field in r.fields)])
    return any(isinstance(t, Scalar) and isinstance(t.logical, Decimal) for t in types)


def _first_format(language: str) -> str:
    return next(id_ for id_ in FORMAT_LABELS if id_.startswith(language))


def _language_of(decoded: Decoded) -> str:
    return decoded.format.partition("-")[0]


def _from_decoded(name: str, kind: str, decoded: Decoded) -> Payload:
    documents, notes = decoded.documents, list(decoded.notes)
    return Payload(
        name, kind, documents, decoded.format, decoded.compression, notes=notes, decoded=decoded
    )


def _is_container(file: File) -> Claim:
    return "sure" if file.data.startswith(container.MAGIC) else None
