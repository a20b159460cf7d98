"""The generators and costs that come with the optional runtimes."""

import json

import pytest

from payloadbench_worker.adoption.costs import weigh
from payloadbench_worker.adoption.downloads import write_code
from payloadbench_worker.conductor.plan import Plan
from tests.support.measuring import cases_of

SCHEMAS = {
    "shop/order.proto": """
        syntax = "proto3";
        package shop;
        import "google/protobuf/timestamp.proto";
        import "google/type/money.proto";
        import "shop/line.proto";
        message Order {
          repeated Line lines = 1;
          google.protobuf.Timestamp at = 2;
          google.type.Money total = 3;
        }
    """,
    "shop/line.proto": 'syntax = "proto3"; package shop; message Line { string sku = 1; }',
}


@pytest.fixture(scope="module")
def cases():
    return cases_of({"order.json": '{"lines": [{"sku": "A-1"}]}'}, SCHEMAS, message="shop.Order")


@pytest.mark.parametrize(
    ("runtime", "target", "path", "text"),
    [
        ("jvm", "java", "shop/OrderOuterClass.java", "getLinesList()"),
        ("jvm", "java-wire", "shop/Order.java", "public final List<Line> lines"),
        ("jvm", "kotlin", "shop/OrderKt.kt", "public inline fun order("),
        ("jvm", "kotlin-wire", "shop/Line.kt", "public val sku: String"),
        ("jvm", "csharp", "Order.cs", "RepeatedField<global::Shop.Line> Lines"),
        ("go", "go", "example.com/schema/shop/line.pb.go", "func (x *Line) GetSku()"),
        ("ruby", "ruby", "shop/order_pb.rb", "module Shop"),
        ("rust", "rust", "shop.rs", "pub lines: ::prost::alloc::vec::Vec<Line>"),
    ],
)
def test_each_language_gets_every_file(optional_runtime, cases, runtime, target, path, text):
    optional_runtime(runtime)
    [schema] = [case.schema for case in cases if case.bundle.format == "protobuf"]
    files = json.loads(next(write_code(target, schema)).content)
    assert text in files[path]
    assert not any("money" in name.lower() for name in files)


@pytest.mark.parametrize("runtime", ["python", "jvm", "go", "ruby", "rust"])
def test_every_cost_is_measured(optional_runtime, cases, runtime):
    if runtime != "python":
        optional_runtime(runtime)
    costs = weigh(Plan(runtime, cases)).costs
    name, least = ("prost", 10_000) if runtime == "rust" else ("protobuf", 100_000)
    assert costs[f"{runtime}/{name}"].library_bytes > least
    for codec, cost in costs.items():
        assert cost.library_bytes is not None, codec
        if "kotlinx" in codec:
            # Its compiler plugin writes no source.
            assert (cost.generated_bytes, cost.needs_compile_step) == (None, True)
        else:
            assert (cost.generated_bytes > 0) == cost.needs_compile_step, codec
