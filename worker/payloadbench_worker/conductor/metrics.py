"""Which metrics a codec gets under a profile, and what a runner is asked for each."""

from payloadbench.results import Profile
from payloadbench_worker.conductor import runner_pb2 as pb
from payloadbench_worker.conductor.trial import Trial
from payloadbench_worker.runtimes.base import Codec

# What verdicts rest on.
HEADLINES = {"decode_read": pb.DECODE_READ, "build_encode": pb.BUILD_ENCODE}
# All that a partial case gets. Verdicts rest on it too.
PARTIAL = {"decode_read_some": pb.DECODE_READ}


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


def timed(trial: Trial, profile: Profile) -> dict[str, pb.Operation]:
    return PARTIAL if trial.case.is_partial else operations(trial.codec, profile)


def has_first_decode(trial: Trial, profile: Profile) -> bool:
    return profile != "quick" and "decode_read" in timed(trial, profile)


def has_memory(trial: Trial) -> bool:
    return not (trial.codec.transport or trial.case.is_partial)


def memory_figures(codec: Codec, memory: pb.Memory) -> dict[str, float]:
    if codec.compression:
        return {"memory_decompress": memory.allocated} if memory.HasField("allocated") else {}
    return {f"memory_{field.name}": figure for field, figure in memory.ListFields()}
