"""What the conductor needs to judge a codec: an `Evidence` message."""

from payloadbench_runner import wire
from payloadbench_runner.case import Case


def gather(case: Case) -> bytes:
    program = case.program
    if case.compresses:
        unpacked = map(program.decompress, case.compressed)
        return wire.chunks(1, case.compressed) + wire.chunks(2, unpacked)
    encoded = [bytes(program.encode(program.build(value))) for value in case.values]
    leaves: list[object] = []
    program.__dict__["leaf"] = leaves.append
    for message in case.messages:
        # `read` runs too, since it is what gets timed.
        program.read(program.decode(message))
        program.visit(program.decode(message))
    del program.__dict__["leaf"]
    return wire.chunks(1, encoded) + _leaves(leaves)


def _leaves(leaves: list[object]) -> bytes:
    doubles, integers, strings, blobs = [], [], [], []
    for leaf in leaves:
        if isinstance(leaf, str):
            strings.append(leaf.encode(errors="replace"))
        elif isinstance(leaf, float):
            doubles.append(leaf)
        elif isinstance(leaf, int):
            if -(2**63) <= leaf < 2**63:
                integers.append(leaf)
            else:
                strings.append(str(leaf).encode())
        elif isinstance(leaf, bytes):
            blobs.append(leaf)
        elif leaf is not None:
            raise TypeError(f"read stopped at a {type(leaf).__name__}, which is not a plain value")
    return (
        wire.doubles(3, doubles)
        + wire.signed_integers(4, integers)
        + wire.chunks(5, strings)
        + wire.chunks(6, blobs)
    )
