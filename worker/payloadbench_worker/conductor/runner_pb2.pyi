from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Operation(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    OPERATION_UNSPECIFIED: _ClassVar[Operation]
    DECODE_READ: _ClassVar[Operation]
    DECODE: _ClassVar[Operation]
    BUILD_ENCODE: _ClassVar[Operation]
    ENCODE: _ClassVar[Operation]
    COMPRESS: _ClassVar[Operation]
    DECOMPRESS: _ClassVar[Operation]
    ROUND_TRIP: _ClassVar[Operation]
OPERATION_UNSPECIFIED: Operation
DECODE_READ: Operation
DECODE: Operation
BUILD_ENCODE: Operation
ENCODE: Operation
COMPRESS: Operation
DECOMPRESS: Operation
ROUND_TRIP: Operation

class Request(_message.Message):
    __slots__ = ("hello", "first_decode", "load", "verify", "time", "measure_memory")
    HELLO_FIELD_NUMBER: _ClassVar[int]
    FIRST_DECODE_FIELD_NUMBER: _ClassVar[int]
    LOAD_FIELD_NUMBER: _ClassVar[int]
    VERIFY_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    MEASURE_MEMORY_FIELD_NUMBER: _ClassVar[int]
    hello: Hello
    first_decode: Case
    load: Case
    verify: Verify
    time: Time
    measure_memory: MeasureMemory
    def __init__(self, hello: _Optional[_Union[Hello, _Mapping]] = ..., first_decode: _Optional[_Union[Case, _Mapping]] = ..., load: _Optional[_Union[Case, _Mapping]] = ..., verify: _Optional[_Union[Verify, _Mapping]] = ..., time: _Optional[_Union[Time, _Mapping]] = ..., measure_memory: _Optional[_Union[MeasureMemory, _Mapping]] = ...) -> None: ...

class Reply(_message.Message):
    __slots__ = ("error", "greeting", "evidence", "timing", "memory")
    ERROR_FIELD_NUMBER: _ClassVar[int]
    GREETING_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    TIMING_FIELD_NUMBER: _ClassVar[int]
    MEMORY_FIELD_NUMBER: _ClassVar[int]
    error: str
    greeting: Greeting
    evidence: Evidence
    timing: Timing
    memory: Memory
    def __init__(self, error: _Optional[str] = ..., greeting: _Optional[_Union[Greeting, _Mapping]] = ..., evidence: _Optional[_Union[Evidence, _Mapping]] = ..., timing: _Optional[_Union[Timing, _Mapping]] = ..., memory: _Optional[_Union[Memory, _Mapping]] = ...) -> None: ...

class Hello(_message.Message):
    __slots__ = ("codec", "modules")
    CODEC_FIELD_NUMBER: _ClassVar[int]
    MODULES_FIELD_NUMBER: _ClassVar[int]
    codec: str
    modules: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, codec: _Optional[str] = ..., modules: _Optional[_Iterable[str]] = ...) -> None: ...

class Greeting(_message.Message):
    __slots__ = ("cpu_clock", "clock_step_ns")
    CPU_CLOCK_FIELD_NUMBER: _ClassVar[int]
    CLOCK_STEP_NS_FIELD_NUMBER: _ClassVar[int]
    cpu_clock: bool
    clock_step_ns: float
    def __init__(self, cpu_clock: _Optional[bool] = ..., clock_step_ns: _Optional[float] = ...) -> None: ...

class Case(_message.Message):
    __slots__ = ("id", "program", "messages", "values")
    ID_FIELD_NUMBER: _ClassVar[int]
    PROGRAM_FIELD_NUMBER: _ClassVar[int]
    MESSAGES_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    id: int
    program: str
    messages: str
    values: str
    def __init__(self, id: _Optional[int] = ..., program: _Optional[str] = ..., messages: _Optional[str] = ..., values: _Optional[str] = ...) -> None: ...

class Verify(_message.Message):
    __slots__ = ("case_id",)
    CASE_ID_FIELD_NUMBER: _ClassVar[int]
    case_id: int
    def __init__(self, case_id: _Optional[int] = ...) -> None: ...

class Evidence(_message.Message):
    __slots__ = ("encoded", "decompressed", "doubles", "integers", "strings", "blobs")
    ENCODED_FIELD_NUMBER: _ClassVar[int]
    DECOMPRESSED_FIELD_NUMBER: _ClassVar[int]
    DOUBLES_FIELD_NUMBER: _ClassVar[int]
    INTEGERS_FIELD_NUMBER: _ClassVar[int]
    STRINGS_FIELD_NUMBER: _ClassVar[int]
    BLOBS_FIELD_NUMBER: _ClassVar[int]
    encoded: _containers.RepeatedScalarFieldContainer[bytes]
    decompressed: _containers.RepeatedScalarFieldContainer[bytes]
    doubles: _containers.RepeatedScalarFieldContainer[float]
    integers: _containers.RepeatedScalarFieldContainer[int]
    strings: _containers.RepeatedScalarFieldContainer[str]
    blobs: _containers.RepeatedScalarFieldContainer[bytes]
    def __init__(self, encoded: _Optional[_Iterable[bytes]] = ..., decompressed: _Optional[_Iterable[bytes]] = ..., doubles: _Optional[_Iterable[float]] = ..., integers: _Optional[_Iterable[int]] = ..., strings: _Optional[_Iterable[str]] = ..., blobs: _Optional[_Iterable[bytes]] = ...) -> None: ...

class Time(_message.Message):
    __slots__ = ("case_id", "operation", "passes", "discard_first")
    CASE_ID_FIELD_NUMBER: _ClassVar[int]
    OPERATION_FIELD_NUMBER: _ClassVar[int]
    PASSES_FIELD_NUMBER: _ClassVar[int]
    DISCARD_FIRST_FIELD_NUMBER: _ClassVar[int]
    case_id: int
    operation: Operation
    passes: int
    discard_first: bool
    def __init__(self, case_id: _Optional[int] = ..., operation: _Optional[_Union[Operation, str]] = ..., passes: _Optional[int] = ..., discard_first: _Optional[bool] = ...) -> None: ...

class Timing(_message.Message):
    __slots__ = ("ns", "wall_ns", "compiled")
    NS_FIELD_NUMBER: _ClassVar[int]
    WALL_NS_FIELD_NUMBER: _ClassVar[int]
    COMPILED_FIELD_NUMBER: _ClassVar[int]
    ns: float
    wall_ns: float
    compiled: bool
    def __init__(self, ns: _Optional[float] = ..., wall_ns: _Optional[float] = ..., compiled: _Optional[bool] = ...) -> None: ...

class MeasureMemory(_message.Message):
    __slots__ = ("case_id",)
    CASE_ID_FIELD_NUMBER: _ClassVar[int]
    case_id: int
    def __init__(self, case_id: _Optional[int] = ...) -> None: ...

class Memory(_message.Message):
    __slots__ = ("retained", "allocated", "peak")
    RETAINED_FIELD_NUMBER: _ClassVar[int]
    ALLOCATED_FIELD_NUMBER: _ClassVar[int]
    PEAK_FIELD_NUMBER: _ClassVar[int]
    retained: float
    allocated: float
    peak: float
    def __init__(self, retained: _Optional[float] = ..., allocated: _Optional[float] = ..., peak: _Optional[float] = ...) -> None: ...
