"""FlatBuffers' reading side: the classes that `flatc --ts` writes, and a `read` over those."""

import re
import subprocess
from functools import lru_cache

from payloadbench.errors import UnsupportedError
from payloadbench.formats.base import Schema
from payloadbench.formats.flatbuffers.layout import Layout, default_of, is_union, scalar_kind
from payloadbench.model.types import Model, Ref
from payloadbench_worker.runtimes import flatc
from payloadbench_worker.runtimes.base import Program
from payloadbench_worker.runtimes.js.codecs.flatbuffers_packing import Packer
from payloadbench_worker.runtimes.js.program import assemble
from payloadbench_worker.runtimes.js.reading import Reader, item_at, loop
from payloadbench_worker.runtimes.js.syntax import Lines, block, when
from payloadbench_worker.runtimes.names import Names
from payloadbench_worker.runtimes.plan import Call, Each, Leaf, Member, Step, members

_STRIP_TYPES = "require('module').stripTypeScriptTypes(fs.readFileSync(0, 'utf8'))"


def generate(schema: Schema) -> Program:
    model, layout, names = schema.model, Layout.of(schema), Names(schema.model)
    assert isinstance(model.root, Ref)
    return assemble(
        "flatbuffers",
        model,
        _Reader,
        Packer(model, layout, names).source(),
        generated=_classes(flatc.FbsSource(model, layout, names).text()),
        root=names.of(model.root.name),
        identifier=layout.identifier.decode("latin-1"),
    )


@lru_cache(maxsize=8)
def _classes(schema: str) -> str:
    """flatc's modules as one script."""
    modules = flatc.generate(schema, "--ts", "--ts-omit-entrypoint").values()
    # Node strips no enum. All that the classes use of a union's module is its NONE.
    parts = [
        f"const {union[1]} = {{ NONE: 0 }};"
        if (union := re.search(r"enum (\w+) \{", text))
        else text
        for text in modules
    ]
    script = re.sub(r"^(import .*|export )", "", "\n".join(parts), flags=re.MULTILINE)
    # Optimising Node's WebAssembly parser would take longer than the job.
    command = ["node", "--liftoff-only", "--no-warnings", "--print", _STRIP_TYPES]
    done = subprocess.run(command, input=script, capture_output=True, text=True)
    if done.returncode:
        raise UnsupportedError(
            "Node could not read the TypeScript that flatc wrote for this schema."
        )
    return done.stdout


class _Reader(Reader):
    def __init__(self, model: Model, verb: str) -> None:
        super().__init__(model, verb)
        self._flatc = Names(model)

    def field(self, member: Member) -> Lines:
        name, step = self._flatc.camel(member.record, member.field), member.step
        get = f"m.{name}"
        if isinstance(step, Each):
            return self._vector(step, get)
        if (
            member.record.layout == "struct"
            or is_union(self.model, step.type)
            or default_of(self.model, member.field) is not None
        ):
            return self._got(step, get, [])
        is_bytes = isinstance(step, Leaf) and step.kind == "bytes"
        found = f"const {name} = {get}{'Array' * is_bytes}();"
        return [found, *when(f"{name} !== null", self.read(step, name))]

    def _vector(self, step: Each, get: str) -> Lines:
        kind = scalar_kind(self.model, step.item.type)
        if kind and not kind.endswith("int64") and step.type.length is None:
            # The typed array of an empty vector may be out of alignment, which throws.
            numbers = loop(f"{get}Array()", 0, self.read(step.item, item_at(0)))
            return when(f"{get}Length() > 0", numbers)
        count = step.type.length or f"{get}Length()"
        return block(f"for (let i = 0, n = {count}; i < n; i++)", self._got(step.item, get, ["i"]))

    def _got(self, step: Step, get: str, index: list[str]) -> Lines:
        if not (isinstance(step, Call) and is_union(self.model, step.type)):
            return self.read(step, f"{get}({''.join(index)})")
        cases = []
        for branch in members(self.model, step):
            held = branch.field.type
            empty = f"new {self._flatc.of(held.name)}()" if isinstance(held, Ref) else '""'
            [read] = self.read(branch.step, f"{get}({', '.join([*index, empty])})")
            cases.append(f"case {branch.field.number}: {read} break;")
        return block(f"switch ({get}Type({''.join(index)}))", cases)
