"""Cap'n Proto, plain and packed: capnp compiles the schemas, and the coder writes what it would."""

from payloadbench.formats.base import Format, Language
from payloadbench.formats.capnproto.coder import CapnProtoCoder, PackedCoder
from payloadbench.formats.capnproto.deriving import derive
from payloadbench.formats.capnproto.packing import pack
from payloadbench.formats.capnproto.payloads import read_payload
from payloadbench.formats.capnproto.reading import read

LANGUAGE = Language("capnproto", "Cap'n Proto", (".capnp",), read, derive, read_payload)

FORMATS: tuple[Format, ...] = (
    Format("capnproto", "Cap'n Proto", CapnProtoCoder, LANGUAGE),
    Format("capnproto-packed", "Cap'n Proto packed", PackedCoder, LANGUAGE, repack=pack),
)
