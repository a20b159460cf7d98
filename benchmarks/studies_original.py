"""The studies with their authors' libraries on the JVM and Ruby, and gRPC against REST in Go."""

from fnmatch import fnmatchcase
from functools import partial

from benchmarks.studies import report
from payloadbench.examples import EXAMPLES
from tests.support.api import get, submit
from tests.support.stack import running_stack

RUNS = (
    ("study-2", "integers", "ruby"),
    ("study-2", "integer-array", "ruby"),
    ("study-1", "sweep", "jvm"),
    ("study-3", "feed", "jvm"),
    ("study-3", "deep", "jvm"),
    ("study-3", "wide", "jvm"),
    ("study-4", "transport", "go"),
)


def main(smoke: bool) -> None:
    with running_stack(env={"PAYLOADBENCH_RUNTIMES": "jvm,ruby,go"}) as stack:
        known = get(stack.client, "/codecs")["items"]
        for example, variant, runtime in RUNS[: 1 if smoke else None]:
            job = next(each for each in EXAMPLES[example].variants if each.id == variant).job()
            codecs = [
                codec["id"]
                for codec in known
                if codec["runtime"] == runtime
                and any(fnmatchcase(codec["id"], glob) for glob in job.options.codecs)
            ]
            start = partial(
                submit,
                stack.client,
                {upload.name: upload.content for upload in job.payloads},
                profile="quick" if smoke else "standard",
                codecs=",".join(codecs),
                sweep=",".join(map(str, job.options.sweep)) or None,
            )
            report(stack, f"{example} ({variant}) on {runtime}", start)
