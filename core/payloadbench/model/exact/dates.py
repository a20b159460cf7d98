"""ISO 8601 dates as days since 1970."""

import re
from datetime import date

from payloadbench.model.exact.base import ExactType, spread

_STYLE = "YYYY-MM-DD"
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_EPOCH = date(1970, 1, 1).toordinal()

DATE = ExactType(
    "date",
    "dates",
    int,
    re.compile(_STYLE),
    lambda texts: [_STYLE] * any(map(_DATE.fullmatch, spread(texts))),
    lambda text, _: date.fromisoformat(text).toordinal() - _EPOCH,
    lambda days, _: date.fromordinal(days + _EPOCH).isoformat(),
    lambda *_: "another spelling",
    lambda _: "days since 1970",
)
