"""Downloads a run's project, compiles its sources, and runs its test under Robolectric."""

import io
import json
import subprocess
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import pytest

from payloadbench import locations
from payloadbench_cli.setup import maven
from payloadbench_worker.runtimes.jvm import installation, toolbox
from tests.support.api import API, get, post, problem, run_to_end
from tests.support.measuring import people
from tests.support.stack import eventually

ANDROID = "android-all:15-robolectric-14663667-2"
ROBOLECTRIC = [
    "org.robolectric:robolectric:4.18.1",
    f"org.robolectric:{ANDROID}",
    "junit:junit:4.13.2",
]
OPENED = ("java.lang", "java.io", "jdk.internal.access")
CODECS = {
    f"android/{name}"
    for name in (
        *("jackson", "jackson-jr", "moshi", "gson", "protobuf-lite", "wire", "flatbuffers"),
        *("msgpack", "thrift-compact", "thrift-binary", "kotlinx-json", "kotlinx-protobuf", "gzip"),
    )
}
METRICS = {"decode_read", "decode", "build_encode", "encode"}
REQUESTS = {"request_to_model", "request_to_model_gzip"}
PAYLOAD = "two people & more.jsonl"


@pytest.fixture(scope="module")
def robolectric(jvm):
    """A folder of its jars, and Android's."""
    folder = locations.cache() / "downloads" / ROBOLECTRIC[0].replace(":", "-")
    if not (folder / "complete").exists():
        maven.fetch(ROBOLECTRIC, folder, with_dependencies=True)
        for archive in folder.glob("*.aar"):
            archive.with_suffix(".jar").write_bytes(zipfile.ZipFile(archive).read("classes.jar"))
        (folder / "complete").touch()
    return folder


@contextmanager
def losing_the_first_receipt(url):
    """A proxy for `url` that stores the first push, and then answers it with 503."""
    pushes = []

    class Proxy(BaseHTTPRequestHandler):
        def forward(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = {name: value for name, value in self.headers.items() if name != "Host"}
            with client.stream(self.command, self.path, headers=headers, content=body) as reply:
                content = b"".join(reply.iter_raw())
            if body:
                pushes.append((json.loads(body)["pushId"], reply.status_code))
            self.send_response(503 if body and len(pushes) == 1 else reply.status_code)
            self.send_header("Content-Encoding", reply.headers.get("Content-Encoding", "identity"))
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_POST = forward

    with (
        httpx.Client(base_url=url, trust_env=False, timeout=120) as client,
        ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy,
    ):
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}", pushes
        finally:
            proxy.shutdown()


def call(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]


def run_its_test(project, robolectric, **arguments):
    """With no libraries but those that the project names."""
    jars = [
        locations.built("jvm") / "lib" / "{1}-{2}.jar".format(*coordinate.split(":"))
        for coordinate in (project / "benchmark/libraries.txt").read_text().split()
    ]
    android = robolectric / f"{ANDROID.replace(':', '-')}.jar"
    # Android's jar comes last, since it has copies of other libraries.
    jars += [*sorted(set(robolectric.glob("*.jar")) - {android}), android]
    classes, resources = project / "classes", project / "benchmark/src/androidTest/resources"
    path = ":".join(map(str, [classes, resources, *jars]))
    sources = [*project.rglob("*.java"), Path(__file__).with_name("RobolectricTest.java")]
    for kotlin in project.rglob("*.kt"):
        library = kotlin.parent.name.replace("_", "-")
        toolbox.kotlinc([library], kotlin, list(kotlin.parent.glob("*.java")), classes)
    quick = "-XX:TieredStopAtLevel=1"
    call("javac", f"-J{quick}", "--release=17", "-proc:none", "-cp", path, "-d", classes, *sources)
    properties = {
        "robolectric.offline": "true",
        "robolectric.usePreinstrumentedJars": "false",
        "robolectric.dependency.dir": robolectric,
        **arguments,
    }
    options = [quick, *(f"-D{name}={value}" for name, value in properties.items())]
    options += [f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in OPENED]
    call("java", *options, "-cp", path, "org.junit.runner.JUnitCore", "RobolectricTest")


def test_the_project_fills_in_its_run(jvm_stack, robolectric, tmp_path):
    client = jvm_stack.client
    run = run_to_end(client, {PAYLOAD: f"{people(1)}\n{people(2)}"})
    path = f"/runs/{run['id']}"
    assert "Ask for one" in problem(client.get(f"{API}{path}/android-kit/download"), 404)
    post(client, f"{path}/android-kit")
    kit = eventually(lambda: get(client, f"{path}/android-kit")["kit"], "the project", 900)
    assert (set(kit["codecs"]), kit["notes"]) == (CODECS, [])
    assert post(client, f"{path}/android-kit")["kit"] == kit
    download = client.get(f"{API}{path}/android-kit/download")
    zipfile.ZipFile(io.BytesIO(download.content)).extractall(tmp_path)
    project = tmp_path / "payloadbench-android"
    kotlin = installation.jars("kotlinc")[0].version
    assert (project / "settings.gradle").read_text().count(f'version "{kotlin}"') == 2

    token = post(client, f"{path}/device-links")["token"]
    with losing_the_first_receipt(jvm_stack.url) as (server, pushes):
        run_its_test(project, robolectric, server=server, token=token, rounds=2)
    assert pushes == [(pushes[0][0], 201), (pushes[0][0], 200)]

    run = get(client, path)
    [device] = run["environments"]
    assert (device["kind"], device["runtime"]) == ("device", "android")
    assert device["label"].endswith("(emulator)")
    assert device["details"]["HTTP version"] == "http/1.1"
    assert device["libraries"]["android/moshi"].startswith("moshi 1.")
    assert run["skipped"] == []
    found = {}
    for each in run["measurements"]:
        assert (each["payload"], each["n"], each["fidelity"]) == (PAYLOAD, 2, "exact")
        found.setdefault(each["codec"], set()).add(each["metric"])
    assert found.pop("android/gzip") == {"compress_gzip", "decompress_gzip"}
    assert found == dict.fromkeys(CODECS - {"android/gzip"}, METRICS | REQUESTS)
