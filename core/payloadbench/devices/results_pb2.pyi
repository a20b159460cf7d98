from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Push(_message.Message):
    __slots__ = ("push_id", "device", "results", "skipped")
    PUSH_ID_FIELD_NUMBER: _ClassVar[int]
    DEVICE_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_FIELD_NUMBER: _ClassVar[int]
    push_id: str
    device: Device
    results: _containers.RepeatedCompositeFieldContainer[Result]
    skipped: _containers.RepeatedCompositeFieldContainer[Skip]
    def __init__(self, push_id: _Optional[str] = ..., device: _Optional[_Union[Device, _Mapping]] = ..., results: _Optional[_Iterable[_Union[Result, _Mapping]]] = ..., skipped: _Optional[_Iterable[_Union[Skip, _Mapping]]] = ...) -> None: ...

class Device(_message.Message):
    __slots__ = ("model", "os", "runtime", "emulator", "thermal_state", "id", "details", "emulator_unknown")
    class DetailsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    MODEL_FIELD_NUMBER: _ClassVar[int]
    OS_FIELD_NUMBER: _ClassVar[int]
    RUNTIME_FIELD_NUMBER: _ClassVar[int]
    EMULATOR_FIELD_NUMBER: _ClassVar[int]
    THERMAL_STATE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    DETAILS_FIELD_NUMBER: _ClassVar[int]
    EMULATOR_UNKNOWN_FIELD_NUMBER: _ClassVar[int]
    model: str
    os: str
    runtime: str
    emulator: bool
    thermal_state: str
    id: str
    details: _containers.ScalarMap[str, str]
    emulator_unknown: bool
    def __init__(self, model: _Optional[str] = ..., os: _Optional[str] = ..., runtime: _Optional[str] = ..., emulator: _Optional[bool] = ..., thermal_state: _Optional[str] = ..., id: _Optional[str] = ..., details: _Optional[_Mapping[str, str]] = ..., emulator_unknown: _Optional[bool] = ...) -> None: ...

class Result(_message.Message):
    __slots__ = ("payload", "items", "format", "codec", "library", "version", "metric", "unit", "samples", "sha256", "lossy", "http_version", "warnings", "origin")
    PAYLOAD_FIELD_NUMBER: _ClassVar[int]
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    CODEC_FIELD_NUMBER: _ClassVar[int]
    LIBRARY_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    METRIC_FIELD_NUMBER: _ClassVar[int]
    UNIT_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_FIELD_NUMBER: _ClassVar[int]
    SHA256_FIELD_NUMBER: _ClassVar[int]
    LOSSY_FIELD_NUMBER: _ClassVar[int]
    HTTP_VERSION_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    payload: str
    items: int
    format: str
    codec: str
    library: str
    version: str
    metric: str
    unit: str
    samples: _containers.RepeatedScalarFieldContainer[float]
    sha256: str
    lossy: bool
    http_version: str
    warnings: _containers.RepeatedScalarFieldContainer[str]
    origin: str
    def __init__(self, payload: _Optional[str] = ..., items: _Optional[int] = ..., format: _Optional[str] = ..., codec: _Optional[str] = ..., library: _Optional[str] = ..., version: _Optional[str] = ..., metric: _Optional[str] = ..., unit: _Optional[str] = ..., samples: _Optional[_Iterable[float]] = ..., sha256: _Optional[str] = ..., lossy: _Optional[bool] = ..., http_version: _Optional[str] = ..., warnings: _Optional[_Iterable[str]] = ..., origin: _Optional[str] = ...) -> None: ...

class Skip(_message.Message):
    __slots__ = ("payload", "items", "format", "codec", "reason")
    PAYLOAD_FIELD_NUMBER: _ClassVar[int]
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    CODEC_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    payload: str
    items: int
    format: str
    codec: str
    reason: str
    def __init__(self, payload: _Optional[str] = ..., items: _Optional[int] = ..., format: _Optional[str] = ..., codec: _Optional[str] = ..., reason: _Optional[str] = ...) -> None: ...

class Receipt(_message.Message):
    __slots__ = ("environment", "measurements", "repeated")
    ENVIRONMENT_FIELD_NUMBER: _ClassVar[int]
    MEASUREMENTS_FIELD_NUMBER: _ClassVar[int]
    REPEATED_FIELD_NUMBER: _ClassVar[int]
    environment: str
    measurements: int
    repeated: bool
    def __init__(self, environment: _Optional[str] = ..., measurements: _Optional[int] = ..., repeated: _Optional[bool] = ...) -> None: ...
