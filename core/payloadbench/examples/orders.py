"""A first example: an ordinary API response, with its .proto."""

from dataclasses import replace

from payloadbench import locations
from payloadbench.examples.example import Example, Variant, json_job
from payloadbench.examples.words import Words
from payloadbench.model.types import Document
from payloadbench.prepare.events import Job, Upload

_PAGE = """
message OrderPage {
  repeated Order orders = 1;
  string next_page_token = 2;
}
"""


def order(words: Words, number: int) -> Document:
    lines = [
        {
            "sku": f"SKU-{words.randrange(10**6):06}",
            "title": words.title(),
            "quantity": words.choice((1, 1, 1, 2, 3)),
            "unitPriceCents": words.randrange(199, 19_999),
        }
        for _ in range(words.randint(1, 5))
    ]
    return {
        "id": 4_810_000 + number,
        "status": words.choice(("PLACED", "PAID", "SHIPPED", "SHIPPED")),
        "placedAt": words.timestamp(),
        "customerId": words.uuid(),
        "shipping": {
            "street": f"{words.randint(1, 240)} {words.title(1)} Road",
            "city": words.title(1),
            "postcode": f"{words.randrange(10**5):05}",
            "country": words.choice(("DE", "FR", "JP", "US")),
        },
        "lines": lines,
        "gift": words.random() < 0.1,
    }


def _job() -> Job:
    words = Words("orders")
    page = {"orders": [order(words, n) for n in range(100)], "nextPageToken": words.uuid()}
    schema = (locations.examples() / "order.proto").read_text(encoding="utf-8") + _PAGE
    return replace(
        json_job("orders.json", page, []), schemas=[Upload("order.proto", schema.encode())]
    )


EXAMPLE = Example(
    "orders",
    "A page of orders",
    "A hundred orders from a shop's API, about 50 kB of JSON, with their .proto.",
    "See how much of Protobuf's lead in size is left once both are gzipped.",
    (Variant("page", "100 orders", _job),),
)
