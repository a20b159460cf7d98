"""A document as one HTML file that loads nothing and runs nothing."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from payloadbench.exports.document import Document

# Light and dark, the same as the pages use.
FORMAT_COLOURS = {
    "json": ("#6b7280", "#9aa3b2"),
    "protobuf": ("#0072b2", "#3f97e8"),
    "flatbuffers": ("#e69f00", "#f0b030"),
    "msgpack": ("#009e73", "#2fc497"),
    "cbor": ("#56b4e9", "#8fdcf2"),
    "xml": ("#d55e00", "#ee7433"),
    "avro": ("#cc79a7", "#e893c2"),
    "thrift-compact": ("#4b2e9e", "#9c86f0"),
    "thrift-binary": ("#8a8a1f", "#d6d67a"),
    "capnproto": ("#a31545", "#f2647f"),
    "capnproto-packed": ("#00626b", "#a5e8c8"),
    "protobuf-bytes": ("#12304f", "#d3e3ff"),
    "json-base64": ("#7a4a2b", "#b98d68"),
    "other": ("#44403c", "#d6d3d1"),
}


def to_html(document: Document) -> str:
    return _template().render(document=document)


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("payloadbench.exports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["colours"] = FORMAT_COLOURS
    environment.filters["colour"] = lambda name: f"f-{name if name in FORMAT_COLOURS else 'other'}"
    environment.filters["percent"] = lambda share: f"{share:.2%}"
    return environment.get_template("report.html.jinja")
