"""What taking all advice saves over the corpus, and that it makes no size larger."""

from statistics import median

from tests.support.corpus import checks
from tests.support.tuning import advised


def main(smoke: bool) -> None:
    # Each upload's saving, by format.
    savings: dict[str, dict[str, float]] = {}
    for check in checks(finishing_only=True)[: 2 if smoke else None]:
        found = advised(check.payloads, check.schemas, message=check.spec.get("message"))
        tuned = found.tuned if found.advice.items else found.untuned
        if found.advice.items:
            found.assert_kept()
        for old, new in zip(found.untuned.encoded, tuned.encoded, strict=True):
            if found.untuned.schemas[old.size.format].files:
                saving = 1 - new.size.bytes / old.size.bytes if old.size.bytes else 0
                savings.setdefault(old.size.format, {})[check.id] = saving
    if not savings:
        print("Skipped: the corpus of other people's files is not beside the repository.")
    for format_, each in savings.items():
        gains = [saving for saving in each.values() if saving > 0] or [0]
        best = max(each, key=each.__getitem__)
        print(
            f"{format_:17}{len(each)} uploads: {sum(s < 0 for s in each.values())} larger "
            f"(target: 0), {sum(s > 0 for s in each.values())} smaller. Median saving "
            f"{median(each.values()):.1%}, and {median(gains):.1%} of the smaller. "
            f"Best {each[best]:.1%}, in {best}"
        )
