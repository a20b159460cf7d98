"""Runs that start with one click: three examples, and five published comparisons to repeat."""

from payloadbench.examples import (
    app_feed,
    float_arrays,
    orders,
    paragraphs,
    parcels,
    responses,
    shapes,
    world,
)
from payloadbench.examples.example import Example

EXAMPLES: dict[str, Example] = {
    module.EXAMPLE.id: module.EXAMPLE
    for module in (orders, parcels, world, paragraphs, shapes, app_feed, float_arrays, responses)
}
