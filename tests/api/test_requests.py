"""What the API does by itself. There is no worker, so runs stay queued."""

import logging
import os
import socket
import uuid
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import psycopg
import pytest

from payloadbench_cli.client.flags import run_settings
from tests.support.api import API, get, post, post_run, problem, submit
from tests.support.stack import eventually

LIMITS = {
    "PAYLOADBENCH_MAX_PAYLOAD_BYTES": 3_000_000,
    "PAYLOADBENCH_MAX_REQUEST_BYTES": 5_000_000,
    "PAYLOADBENCH_MAX_SCHEMA_BYTES": 1000,
    "PAYLOADBENCH_MAX_SCHEMA_FILES": 3,
    "PAYLOADBENCH_MAX_WAITING_RUNS": 30,
}
MULTIPART = {"Content-Type": "multipart/form-data; boundary=b"}
PART = b'--b\r\nContent-Disposition: form-data; name="payload"; filename="a.json"\r\n\r\n'


@pytest.fixture(scope="module")
def lone(light_stack):
    with light_stack(env=LIMITS, runtimes=()) as stack:
        yield stack


@pytest.fixture(scope="module")
def client(lone):
    return lone.client


def count(stack, table):
    with psycopg.connect(stack.database_url) as connection:
        return connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def files(number, content="1"):
    return {f"{index}.json": content for index in range(number)}


def test_health_names_the_missing_worker(client):
    detail = problem(client.get(f"{API}/health"), 503)
    assert "No worker" in detail
    assert "database" not in detail and "broker" not in detail


@pytest.mark.parametrize(
    ("setting", "request_of", "most"),
    [
        ("MAX_PAYLOAD_BYTES", lambda n: {"payloads": files(1, " " * n)}, 3_000_000),
        ("MAX_PAYLOADS", lambda n: {"payloads": files(n)}, 20),
        ("MAX_SCHEMA_FILES", lambda n: {"schemas": files(n)}, 3),
        ("MAX_SCHEMA_BYTES", lambda n: {"schemas": {"a": " " * 500, "b": " " * (n - 500)}}, 1000),
        (
            "MAX_SWEEP_POINTS",
            lambda n: {"payloads": files(1), "sweep": ",".join(map(str, range(1, n + 1)))},
            16,
        ),
    ],
)
def test_a_limit_admits_its_value_and_refuses_more(client, setting, request_of, most):
    assert post_run(client, **request_of(most)).status_code == 202
    assert f"PAYLOADBENCH_{setting} " in problem(post_run(client, **request_of(most + 1)), 413)


def test_a_request_is_capped_with_or_without_a_declared_length(client):
    declared = post_run(client, files(2, " " * 2_600_000))
    chunks = [PART, b" " * 2_600_000, b"\r\n", PART, b" " * 2_600_000, b"\r\n--b--"]
    chunked = client.post(f"{API}/runs", content=iter(chunks), headers=MULTIPART)
    for reply in (declared, chunked):
        assert "PAYLOADBENCH_MAX_REQUEST_BYTES" in problem(reply, 413)
    problem(client.post(f"{API}/projects", json={"name": "x" * 4_500_000}), 413)


def test_a_full_project_refuses_runs_and_others_do_not(client):
    runs = [submit(client, project="full") for _ in range(30)]
    refused = post_run(client, files(1), project="full")
    assert "PAYLOADBENCH_MAX_WAITING_RUNS" in problem(refused, 429)
    assert "retry-after" in refused.headers
    submit(client, project="other")
    post(client, f"/runs/{runs[0]['id']}/cancel")
    submit(client, project="full")


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"profile": "fast"}, "'quick'"),
        ({"sweep": "1,many"}, 'Entry 2 of "sweep" must be a whole number.'),
        ({"sweep": "0"}, 'Entry 1 of "sweep" must be at least 1.'),
        ({"sweep": "1, 2,500"}, "2,500 may be one count or several. Write 2500"),
        ({"gzip_level": 10}, '"gzip_level" must be at most 9.'),
        ({"name": "n" * 201}, '"name" must have at most 200 characters.'),
        ({"proflie": "size"}, '"proflie" is not a known field.'),
    ],
)
def test_a_bad_field_is_named(client, fields, named):
    assert named in problem(post_run(client, files(1), **fields), 422)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ('{"name": " "}', '"name" cannot be empty.'),
        ("{}", '"name" is missing.'),
        ("[]", "The request must be a JSON object."),
        ('{"name": }', "The request is not valid JSON: Expecting value."),
    ],
)
def test_a_bad_body_is_described_in_plain_words(client, body, said):
    reply = client.post(
        f"{API}/projects", content=body, headers={"Content-Type": "application/json"}
    )
    assert problem(reply, 422) == f"The request is not valid. {said}"


@pytest.mark.parametrize(
    ("typed", "counts"),
    [
        ("100, 2,500", [100, 2500]),
        ("1,000", [1000]),
        ("500, 1,000,000", [500, 1_000_000]),
        ("1,10,100,1000", [1, 10, 100, 1000]),
        ("1,100", [1, 100]),
        ("1,10, 100", [1, 10, 100]),
    ],
)
def test_a_sweep_is_read_as_people_write_numbers(client, typed, counts):
    assert submit(client, sweep=typed, project="sweeps")["options"]["sweep"] == counts
    assert list(map(int, run_settings({"sweep": typed})["sweep"])) == counts


def test_fields_are_read_as_browsers_and_curl_send_them(client):
    run = submit(client, sweep=" 100, 10,10 ", message="", name=" ", profile="", zstd_level=19)
    assert run["name"] == "order.json"
    assert run["options"] == run["options"] | {
        "message": None,
        "profile": "standard",
        "codecs": [],
        "sweep": [10, 100],
        "sweep_path": None,
        "levels": {"gzip": 6, "zstd": 19, "brotli": 5},
    }


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ('filename="café 1.json"', "café 1.json"),
        ("filename=\"=?utf-8?B?w6kuanNvbg==?=\"; filename*=utf-8''%C3%A9.json", "é.json"),
        ('filename="/home/ada/../a.json"', "home/ada/a.json"),
        ('filename="protos\\shop\\a.json"', "protos/shop/a.json"),
        ('filename="a;b%22.json"', 'a;b".json'),
        ('filename=""', "payload"),
    ],
)
def test_file_names_are_read_as_clients_send_them(client, sent, kept):
    body = PART.replace(b'filename="a.json"', sent.encode()) + b"{}\r\n--b--\r\n"
    run = client.post(f"{API}/runs", content=body, headers=MULTIPART).json()
    assert run["files"] == [{"kind": "payload", "name": kept, "bytes": 2}]


def test_a_body_that_is_no_form_is_refused_with_the_cause(client):
    url = f"{API}/runs"
    assert "payload" in problem(client.post(url), 422)
    assert "multipart" in problem(client.post(url, json={"a": 1}), 422)
    assert "broken" in problem(client.post(url, content=b"nonsense", headers=MULTIPART), 422)
    assert "ends before" in problem(client.post(url, content=PART + b"{}", headers=MULTIPART), 422)
    assert "'file'" in problem(client.post(url, files={"file": ("a.json", "1")}), 422)
    assert "Content-Type" in problem(client.post(f"{API}/projects", data={"name": "a"}), 422)
    problem(client.get(f"{API}/nothing"), 404)
    problem(client.put(url), 405)


@pytest.mark.parametrize("path", ["/comparisons", "/comparisons/together", "/comparisons/shares"])
def test_a_comparison_needs_two_to_eight_different_runs(client, path):
    run_id = submit(client, project=path)["id"]
    for runs in ([], [run_id], [run_id] * 2, list("abcdefghi")):
        assert "run" in problem(client.get(API + path, params={"run": runs}), 422)


def test_a_client_that_leaves_in_mid_upload_leaves_nothing(lone, caplog):
    caplog.set_level(logging.DEBUG, "payloadbench_api")
    before = count(lone, "runs"), count(lone, "blobs")
    address = urlsplit(lone.url)
    with socket.create_connection((address.hostname, address.port)) as connection:
        head = (
            f"POST {API}/runs HTTP/1.1\r\nHost: {address.netloc}\r\nContent-Length: 2500000\r\n"
            f"Content-Type: {MULTIPART['Content-Type']}\r\n\r\n"
        )
        connection.sendall(head.encode() + PART + os.urandom(1_500_000))
    eventually(
        lambda: any(getattr(line, "status", None) == 400 for line in caplog.records),
        "the API to notice",
    )
    assert (count(lone, "runs"), count(lone, "blobs")) == before
    assert not any(line.exc_info for line in caplog.records)


def test_an_upload_is_stored_once_and_goes_with_its_last_run(lone, client):
    content, before = os.urandom(2_500_000), count(lone, "blob_chunks")
    first, second = (submit(client, {name: content})["id"] for name in ("a.bin", "b.bin"))
    assert count(lone, "blob_chunks") == before + 3
    assert client.delete(f"{API}/runs/{first}").status_code == 204
    problem(client.get(f"{API}/runs/{first}"), 404)
    assert client.get(f"{API}/runs/{second}/files/0").content == content
    client.delete(f"{API}/runs/{second}")
    assert count(lone, "blob_chunks") == before


def test_lists_search_filter_and_page(client):
    project = uuid.uuid4().hex
    names = ["Orders 100%", "orders_v2", "Users", "Éclair", "Feed"]
    ids = [
        submit(client, name=name, project=project, branch=f"b{index % 2}")["id"]
        for index, name in enumerate(names)
    ]

    def found(**query):
        return [run["name"] for run in get(client, "/runs", project=project, **query)["items"]]

    assert found(q="ORDERS") == ["orders_v2", "Orders 100%"]
    assert found(q="%") == ["Orders 100%"]
    assert found(q="éclair order.json") == ["Éclair"]
    assert found(name="Users") == ["Users"]
    assert found(branch="b1") == ["Éclair", "orders_v2"]
    post(client, f"/runs/{ids[2]}/cancel")
    assert found(status="cancelled") == ["Users"]
    client.patch(f"{API}/runs/{ids[4]}", json={"name": "Timeline"}).raise_for_status()
    assert (found(q="feed"), found(q="timeline")) == ([], ["Timeline"])

    first = get(client, "/runs", project=project, limit=3)
    submit(client, project=project)
    rest = get(client, "/runs", project=project, limit=2, cursor=first["next"])
    assert [run["id"] for run in first["items"] + rest["items"]] == ids[::-1]
    assert rest["next"] is None


def test_more_pages_may_wait_than_there_are_connections_or_threads(lone, client):
    run = submit(client)
    assert get(client, f"/runs/{run['id']}", wait=0.2)["status"] == "queued"
    with ThreadPoolExecutor(60) as pool:
        waits = [pool.submit(get, client, f"/runs/{run['id']}", wait=60) for _ in range(60)]
        assert get(client, f"/runs/{run['id']}", wait=1)["progress"]["stage"] == "waiting"
        post(client, f"/runs/{run['id']}/cancel")
        assert {wait.result()["status"] for wait in waits} == {"cancelled"}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.example:3000"},
        {"X-Forwarded-Host": "bench.example"},
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"X-Forwarded-For": "192.0.2.7"},
        {"X-Forwarded-For": "192.0.2.7, 127.0.0.1"},
        {"Forwarded": "for=192.0.2.7"},
    ],
)
def test_local_mode_refuses_what_is_foreign(client, headers):
    for path in ("/runs", "/health", "/openapi.json"):
        assert "Local mode" in problem(client.get(API + path, headers=headers), 403)


def test_local_mode_serves_its_own_pages_under_any_local_name(client):
    for host in ("localhost:3000", "[::1]:3000"):
        headers = {"Host": host, "Origin": f"http://{host}", "X-Forwarded-For": "::ffff:127.0.0.1"}
        assert submit(client, headers=headers)["url"].startswith(f"http://{host}/runs/")


def test_the_reference_page_lists_every_route_and_loads_nothing(client):
    page = client.get(f"{API}/docs").text
    assert all(path in page for path in get(client, "/openapi.json")["paths"])
    assert "<script" not in page and "://" not in page
