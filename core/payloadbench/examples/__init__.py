"""Runs that start with one click: two first examples, and five published comparisons to repeat."""

from payloadbench.examples import (
    app_feed,
    float_arrays,
    orders,
    paragraphs,
    parcels,
    responses,
    shapes,
)
from payloadbench.examples.example import Example

EXAMPLES: dict[str, Example] = {
    module.EXAMPLE.id: module.EXAMPLE
    for module in (orders, parcels, paragraphs, shapes, app_feed, float_arrays, responses)
}
