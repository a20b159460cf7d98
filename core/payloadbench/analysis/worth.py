"""What each step of the ladder is worth in a month, at the reader's own rate and prices."""

from collections.abc import Iterator

from payloadbench.analysis.question import Question
from payloadbench.analysis.types import Cost, Step, Worth
from payloadbench.analysis.wording import in_full, listing

DAYS_A_MONTH = 30
_GB = 1e9
_NS_A_DAY = 24 * 3600 * 1e9


def worth(question: Question, steps: list[Step]) -> Worth:
    steps = [step for step in steps if step.bytes is not None]
    # A part that one step lacks is left out of all, or that step would look cheap.
    parts = {
        name: [figure or 0 for figure in figures]
        for name, figures in (
            ("the codec", [step.codec_ns for step in steps]),
            ("compression", [step.compression_ns for step in steps]),
        )
        if None not in figures
    }
    costs: list[Cost] = []
    before: Cost | None = None
    for index, step in enumerate(steps):
        ns = sum(figures[index] for figures in parts.values()) if parts else None
        cost = _cost(question, step, ns)
        if before and before.money is not None and cost.money is not None:
            cost.money_saved = before.money - cost.money
        costs.append(cost)
        before = cost if step.advised else before
    return Worth(
        messages_per_day=question.daily_messages,
        costs=costs,
        cores_label=f"Cores, {listing(list(parts))} only" if len(parts) == 1 else "Cores",
        formula=list(_formula(question, list(parts), any(step.choice.tuned for step in steps))),
    )


def _cost(question: Question, step: Step, ns: float | None) -> Cost:
    daily_gb = (step.bytes or 0) * question.daily_messages / _GB
    sent, stored = daily_gb * DAYS_A_MONTH, daily_gb * question.retention_days
    cores = None if ns is None else ns * question.daily_messages / _NS_A_DAY
    priced = [
        amount * price
        for amount, price in (
            (sent, question.price_transfer),
            (stored, question.price_storage),
            (cores and cores * 24 * DAYS_A_MONTH, question.price_cpu),
        )
        if amount is not None and price is not None
    ]
    return Cost(
        kind=step.kind,
        label=step.label,
        advised=step.advised,
        gb_sent=sent,
        gb_stored=stored,
        cores=cores,
        money=sum(priced) if priced else None,
    )


def _formula(question: Question, timed: list[str], tuned: bool) -> Iterator[str]:
    messages = f"{in_full(question.daily_messages)} messages a day"
    yield f"Sent = bytes a message × {messages} × {DAYS_A_MONTH} days."
    if question.retention_days:
        yield f"Stored = bytes a message × {messages} × {question.retention_days:g} days kept."
    if timed:
        yield (
            f"Cores = CPU seconds to write and read a message once × {messages} ÷ 86,400. "
            f"It counts {listing(timed)}{', as timed without new types' * tuned}."
            + " Not every step's codec was timed."
            * ("the codec" not in timed)
        )
    terms = [
        f"{term} × {price:g}"
        for term, price in (
            ("GB sent", question.price_transfer),
            ("GB stored", question.price_storage),
            (f"cores × {24 * DAYS_A_MONTH} hours", question.price_cpu if timed else None),
        )
        if price is not None
    ]
    if terms:
        yield f"Money = {' + '.join(terms)}."
    if question.price_storage and not question.retention_days:
        yield "Nothing is stored until you say for how many days a message is kept."
    yield "Copies are not counted. With replicas or several readers, multiply the rate by them."
