"""The browser's bundles and its own verifying, on the shapes that every runtime must take."""

import base64
import json

import pytest

from payloadbench_worker.conductor.process import frame
from payloadbench_worker.runtimes.js.catalog import CODECS
from payloadbench_worker.runtimes.js.program import FILE
from payloadbench_worker.runtimes.js.staging import stage
from tests.measuring.test_shapes import DOCUMENTS, WITH_SCHEMAS
from tests.support import awkward
from tests.support.measuring import cases_of

# For each case: whether the codec is lossy, or why it failed.
VERIFY = """async ([script, library, cases]) => {
  const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
  const call = (name, ...values) => new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data.error ?? data.result);
    worker.postMessage({ name, values });
  });
  const bytes = (text) => Uint8Array.from(atob(text), (c) => c.charCodeAt(0));
  const outcomes = [];
  for (const [program, messages, values] of cases) {
    await call("hello", { library, program });
    const failure = await call("load", 1, bytes(messages), bytes(values));
    outcomes.push(failure ?? (await call("verify", 1)));
  }
  worker.terminate();
  return outcomes;
}"""


@pytest.fixture
def tab(browser):
    with browser.new_context() as context:
        yield context.new_page()


def verify(page, build, name, cases, change=lambda program: program):
    def sent(case):
        program = CODECS[name].generate(case.schema).files[FILE].decode()
        files = b"".join(map(frame, case.bundle.messages)), stage(case.bundle.values)
        return [change(program), *(base64.b64encode(file).decode() for file in files)]

    cases = [case for case in cases if case.bundle.format == CODECS[name].format]
    scripts = [(build / "browser" / f"{each}.js").read_text() for each in ("runner", name)]
    outcomes = page.evaluate(VERIFY, [*scripts, list(map(sent, cases))])
    assert outcomes
    return {case.group: outcome for case, outcome in zip(cases, outcomes, strict=True) if outcome}


@pytest.mark.slow
def test_every_codec_verifies_in_a_web_worker(tab, js_runner):
    uploads = [(name, document, None) for name, document in DOCUMENTS.items()]
    uploads += [(name, value, {name: schema}) for name, (schema, value) in WITH_SCHEMAS.items()]
    uploads += [("well-known types", awkward.PROTO_DOCUMENT, {"a.proto": awkward.PROTO})]
    uploads += [("a wide id", {"id": 2**63 - 1}, None)]
    cases = [
        case
        for name, document, schemas in uploads
        for case in cases_of({"a.json": json.dumps(document)}, schemas, group=name)
    ]
    found = {name: verify(tab, js_runner, name, cases) for name in CODECS}
    assert {name: each for name, each in found.items() if each} == {"json": {"a wide id": True}}


def test_a_read_that_misses_a_value_is_refused(tab, js_runner):
    cases = cases_of({"a.json": '{"a": 1, "b": 2}'}, group="lazy")
    found = verify(tab, js_runner, "json", cases, lambda code: code.replace("leaf(m.b);", ""))
    assert "did not read 1" in found["lazy"]
