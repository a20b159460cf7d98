"""Prints how far our figures are from another harness's."""

from payloadbench.statistics.summary import summarise

# Our figure over theirs in each pair, by codec, payload and metric.
Ratios = dict[tuple[str, str, str], list[float]]


def report(harness: str, ratios: Ratios) -> None:
    print(f"Median signed disagreement with {harness}, and its 95% interval (target: within 10%)")
    for (codec, payload, metric), found in ratios.items():
        each = summarise([ratio - 1 for ratio in found])
        interval = f"{each.low:+.0%} to {each.high:+.0%}" if each.n > 1 else ""
        print(f"  {codec:11}{payload:13}{metric:13}{each.value:+7.1%}  {interval}, {each.n} pairs")
