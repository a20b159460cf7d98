"""Python codecs with code added, to see how the conductor treats one that is slow or wrong."""

from dataclasses import replace

from payloadbench_worker.runtimes.base import Program
from payloadbench_worker.runtimes.python.runtime import PythonRuntime


class Variants(PythonRuntime):
    """Takes the code to append, by id: "broken/orjson" is "python/orjson" with its own."""

    def __init__(self, additions):
        self._additions = additions

    def codecs(self):
        real = {codec.id.partition("/")[2]: codec for codec in super().codecs()}
        return [replace(real[name.partition("/")[2]], id=name) for name in self._additions]

    def generate(self, codec, schema):
        return self._extend(codec, super().generate(codec, schema))

    def generate_compression(self, codec, level):
        return self._extend(codec, super().generate_compression(codec, level))

    def _extend(self, codec, program):
        source = program.files["program.py"] + self._additions[codec.id].encode()
        return Program(program.files | {"program.py": source}, program.timed_code)
