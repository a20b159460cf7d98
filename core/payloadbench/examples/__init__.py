"""Runs that start with one click: a first example, and five published comparisons to repeat."""

from payloadbench.examples import app_feed, float_arrays, orders, paragraphs, responses, shapes
from payloadbench.examples.example import Example

EXAMPLES: dict[str, Example] = {
    module.EXAMPLE.id: module.EXAMPLE
    for module in (orders, paragraphs, shapes, app_feed, float_arrays, responses)
}
