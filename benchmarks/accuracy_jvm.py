"""The JVM's figures against hand-written loops under JMH, run alternately.

A pair is one round of ours and one JMH fork for each codec, payload and metric. The forks have our
collector and heap, and compile in the background as usual. JMH reads the wall clock, so this needs
a quiet machine.
"""

import json
import subprocess
from pathlib import Path

from benchmarks.accuracy import PAYLOADS
from benchmarks.handwritten import alternately, under_pyperf
from payloadbench_cli.setup import maven, parts
from payloadbench_worker.runtimes.jvm import toolbox
from payloadbench_worker.runtimes.jvm.installation import class_path

JMH = "org.openjdk.jmh:jmh-generator-annprocess:1.37"
HEAP = "-XX:+UseSerialGC -Xms48m -XX:NewSize=32m -XX:+AlwaysPreTouch"


def _compile_loops(folder: Path) -> str:
    """Gives the class path."""
    maven.fetch([JMH], folder / "jmh", with_dependencies=True)
    schema = under_pyperf.SCHEMA["people.proto"] + 'option java_package = "loops";'
    (folder / "people.proto").write_text(schema)
    toolbox.protoc(["--java_out=.", "people.proto"], folder)
    path = f"classes:jmh/*:{class_path('jackson', 'protobuf')}"
    sources = [under_pyperf.HERE / "jvm" / "Loops.java", "loops/PeopleOuterClass.java"]
    command = ["javac", "-J-XX:TieredStopAtLevel=1", "-proc:full", "-cp", path, "-d", "classes"]
    subprocess.run([*command, *sources], cwd=folder, check=True)
    return path


def main(smoke: bool) -> None:
    parts.set_up(parts.optional_runtime("jvm"))
    with under_pyperf.workspace(PAYLOADS) as folder:
        jmh = ["java", "-XX:TieredStopAtLevel=1", "-cp", _compile_loops(folder)]
        jmh += ["org.openjdk.jmh.Main", "-bm", "avgt", "-tu", "ns", "-f", "1", "-jvmArgs", HEAP]
        jmh += ["-wi", "0" if smoke else "4", "-w", "500ms", "-i", "1", "-r", "300ms"]
        jmh += ["-foe", "true", "-v", "SILENT", "-rf", "json", "-rff", "results.json"]

        def theirs(codec: str, payload: str) -> dict[str, float]:
            subprocess.run([*jmh, "-p", f"payload={payload}", f"{codec}_"], cwd=folder, check=True)
            return {
                each["benchmark"].partition(f"{codec}_")[2]: each["primaryMetric"]["score"]
                for each in json.loads((folder / "results.json").read_text())
            }

        alternately.compare("jvm", "JMH", theirs, smoke, ("jackson", "protobuf"), pairs=15)
