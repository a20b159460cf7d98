"""The program for google-protobuf."""

import base64
import re

from payloadbench.errors import UnsupportedError
from payloadbench.formats.base import Schema
from payloadbench_worker.runtimes.base import Program
from payloadbench_worker.runtimes.plan import Call, Member, Switch, if_present
from payloadbench_worker.runtimes.protobuf import embedded_files
from payloadbench_worker.runtimes.routines import Lines, render
from payloadbench_worker.runtimes.ruby.program import assemble
from payloadbench_worker.runtimes.ruby.reading import Reader
from payloadbench_worker.runtimes.ruby.syntax import indented, literal

_FIRST_WITH_EDITIONS = (4, 27)
_METHOD = re.compile(r"[a-z][A-Za-z0-9_]*")
# Every message has these methods, which hide the fields of the same name.
_INHERITED = frozenset(
    """
    class clone define_singleton_method display dup enum_for extend freeze hash initialize inspect
    instance_eval instance_exec instance_variable_get instance_variable_set instance_variables
    itself method method_missing methods object_id private_methods protected_methods public_method
    public_methods public_send remove_instance_variable send singleton_class singleton_method
    singleton_methods taint tap then to_enum to_h to_json to_proto to_s trust untaint untrust
    yield_self
    """.split()  # noqa: SIM905
)


def _is_accessor(name: str) -> bool:
    return bool(_METHOD.fullmatch(name)) and name not in _INHERITED


class _MessageReader(Reader):
    switches = ("oneof",)

    def field(self, member: Member) -> Lines:
        name, step = member.field.name, member.step
        if member.field.extension:
            return []
        place = f"value.{name}" if _is_accessor(name) else f"value[{literal(name)}]"
        return self.read(if_present(step) if isinstance(step, Call) else step, place)

    def switch(self, switch: Switch) -> Lines:
        if not _is_accessor(switch.oneof):
            return super().switch(switch)
        lines = [f"case value.{switch.oneof}"]
        for branch in switch.branches:
            lines += [f"when :{literal(branch.field.name)}", *indented(self.field(branch))]
        return [*lines, "end"]


def protobuf_program(schema: Schema, version: str) -> Program:
    files = embedded_files(schema)
    too_old = tuple(map(int, re.findall(r"\d+", version))) < _FIRST_WITH_EDITIONS
    if too_old and any(file.syntax == "editions" for file in files):
        raise UnsupportedError(f"google-protobuf {version} cannot load editions. 4.27 can.")
    encoded = [base64.b64encode(file.SerializeToString()).decode() for file in files]
    records = schema.model.records()
    setup = render(
        "ruby",
        "protobuf.rb",
        messages=[literal(record.name) for record in records],
        extensions=[literal(f.name) for record in records for f in record.fields if f.extension],
    )
    constants = f'FILES = [{", ".join(map(literal, encoded))}].map {{ |file| file.unpack1("m") }}'
    return assemble(setup, schema.model, _MessageReader, constants)
