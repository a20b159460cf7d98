import importlib
import subprocess
import sys
import uuid

from thrift.protocol.TBinaryProtocol import TBinaryProtocolFactory
from thrift.protocol.TCompactProtocol import TCompactProtocolFactory

from payloadbench.formats.thrift import FORMATS

COMPACT, BINARY = FORMATS
APACHE = {COMPACT.id: TCompactProtocolFactory(), BINARY.id: TBinaryProtocolFactory()}

SHOP = """
enum State { NEW, PAID = 5, SENT }
typedef i64 Cents
union Payment { 1: string card; 2: Cents cash }
struct Line { 1: required string sku, 2: optional bool gift }
struct Order {
  40: optional double weight
  1: required i32 id
  2: bool urgent
  3: byte floor
  4: i16 boxes
  5: binary token
  6: State state
  7: Payment payment
  8: list<Line> lines
  9: set<string> tags
  10: map<i32, list<bool>> checks
  11: map<string, string> empty
  12: map<double, string> scale
  13: optional Order parent
  14: required i16 version = 3
  15: list<i64> history
}
"""

ORDER = {
    "weight": 0.1 + 0.2,
    "id": -(2**31),
    "urgent": False,
    "floor": -1,
    "boxes": 300,
    "token": "AP8=",
    "state": "SENT",
    "payment": {"cash": 2**63 - 1},
    "lines": [{"sku": "é\0", "gift": True}],
    "tags": ["a"],
    "checks": {"-7": [True, False]},
    "empty": {},
    "scale": [{"key": 0.5, "value": "half"}],
    "parent": {"id": 1, "version": 4},
    "version": 3,
    "history": list(range(-10, 10)),
}


def compile_with_apache(folder, text, *generators):
    (folder / "schema.thrift").write_text(text)
    options = [word for generator in generators for word in ("--gen", generator)]
    subprocess.run(["thrift", *options, "-out", ".", "schema.thrift"], cwd=folder, check=True)


def apache_types(folder, text):
    """The module that the Thrift compiler generates for Python."""
    package = f"generated_{uuid.uuid4().hex}"
    compile_with_apache(folder, f"namespace py {package}\n{text}", "py")
    sys.path.insert(0, str(folder))
    try:
        return importlib.import_module(f"{package}.ttypes")
    finally:
        sys.path.remove(str(folder))
