"""Ruby's figures against hand-written loops under benchmark-ips, run alternately.

A pair is one round of ours and one benchmark-ips process for each codec and payload. That reads
the wall clock, so this needs a quiet machine. It needs the gem too (Debian: ruby-benchmark-ips).
"""

import json
import subprocess

from google.protobuf.descriptor_pb2 import FileDescriptorSet

from benchmarks.accuracy import PAYLOADS
from benchmarks.handwritten import alternately, under_pyperf
from payloadbench.formats.registry import LANGUAGES
from payloadbench_cli.setup import parts
from tests.support import debian

# Of timing, for each metric. benchmark-ips works in cycles of 100 ms.
SECONDS = 0.3


def main(smoke: bool) -> None:
    debian.obtain_ruby()
    parts.set_up(parts.optional_runtime("ruby"))
    files = {name: text.encode() for name, text in under_pyperf.SCHEMA.items()}
    [file] = FileDescriptorSet.FromString(LANGUAGES["protobuf"].read(files).compiled).file
    with under_pyperf.workspace(PAYLOADS) as folder:
        (folder / "people.descriptor").write_bytes(file.SerializeToString())

        def theirs(codec: str, payload: str) -> dict[str, float]:
            arguments = [under_pyperf.HERE / "loops.rb", folder, codec, payload, SECONDS]
            return dict(json.loads(subprocess.check_output(["ruby", *map(str, arguments)])))

        alternately.compare("ruby", "benchmark-ips", theirs, smoke)
