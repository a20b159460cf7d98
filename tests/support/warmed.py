"""The last import of the process that tests fork from: work that each fork would repeat."""

import gc

from payloadbench.formats.thrift import syntax

syntax.parse("", "")
gc.freeze()
