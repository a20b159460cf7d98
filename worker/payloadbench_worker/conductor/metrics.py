"""Which metrics a codec gets under a profile, and what a runner is asked for each."""

from payloadbench.results import Profile
from payloadbench_worker.conductor import runner_pb2 as pb
from payloadbench_worker.runtimes.base import Codec

# What verdicts rest on.
HEADLINES = {"decode_read": pb.DECODE_READ, "build_encode": pb.BUILD_ENCODE}


def operations(codec: Codec, profile: Profile) -> dict[str, pb.Operation]:
    if codec.transport:
        return {"round_trip": pb.ROUND_TRIP}
    if name := codec.compression:
        if profile == "quick" and name != "gzip":
            return {}
        return {f"compress_{name}": pb.COMPRESS, f"decompress_{name}": pb.DECOMPRESS}
    if profile == "quick":
        return HEADLINES
    return HEADLINES | {"decode": pb.DECODE, "encode": pb.ENCODE}


def has_first_decode(codec: Codec, profile: Profile) -> bool:
    return profile != "quick" and not (codec.compression or codec.transport)


def has_memory(codec: Codec) -> bool:
    return not codec.transport


def memory_figures(codec: Codec, memory: pb.Memory) -> dict[str, float]:
    if codec.compression:
        return {"memory_decompress": memory.allocated} if memory.HasField("allocated") else {}
    return {f"memory_{field.name}": figure for field, figure in memory.ListFields()}
