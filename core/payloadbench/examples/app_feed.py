"""Study 3: an app store's feed, and a deep and a wide message, as measured on Android."""

from functools import partial

from payloadbench.examples.example import Example, Variant, json_job
from payloadbench.examples.words import Words
from payloadbench.model.types import Document
from payloadbench.prepare.events import Job

_CODECS = [
    *("*/json", "*/protobuf", "*/protobufjs", "*/msgpack*", "*/flatbuffers", "*/gzip"),
    *("jvm/gson", "jvm/protobuf-lite"),
]
_CATEGORIES = ("games", "tools", "music", "travel", "finance", "health", "education", "social")
_PERMISSIONS = ("INTERNET", "CAMERA", "VIBRATE", "WAKE_LOCK", "READ_CONTACTS", "RECORD_AUDIO")


def _app(words: Words, rank: int) -> Document:
    """45 fields, in about 4 kB of JSON."""
    maker = words.word()
    counts = ("downloadCount", "ratingCount", "reviewCount", "wishlistCount", "weeklyDownloads")
    flags = ("isFree", "hasAds", "hasInAppPurchases", "isEditorsChoice", "isOfficial", "isOffline")
    return {
        "appId": words.randrange(10**8),
        "rank": rank,
        "packageName": f"com.{maker}.{words.word()}",
        "displayName": words.title(),
        "tagline": words.sentence(),
        "description": words.paragraph(38),
        "releaseNotes": words.paragraph(4),
        "versionName": f"{words.randint(1, 12)}.{words.randrange(20)}.{words.randrange(10)}",
        "versionCode": words.randrange(10**5),
        "sizeBytes": words.randrange(10**6, 10**9),
        "checksum": f"{words.getrandbits(128):032x}",
        "signature": f"{words.getrandbits(160):040x}",
        "minSdk": words.choice((21, 23, 26)),
        "targetSdk": words.choice((33, 34, 35)),
        "developerId": words.randrange(10**6),
        "developerName": maker.title(),
        "developerSite": f"https://{maker}.example.com",
        "privacyUrl": f"https://{maker}.example.com/privacy",
        "iconUrl": words.url("icons", ".png"),
        "bannerUrl": words.url("banners", ".jpg"),
        "videoUrl": words.url("videos", ".mp4"),
        "downloadUrl": words.url("packages", ".apk"),
        "screenshotUrls": [words.url("screens", ".jpg") for _ in range(5)],
        "category": words.choice(_CATEGORIES),
        "tags": [words.text(1) for _ in range(5)],
        "permissions": words.sample(_PERMISSIONS, 4),
        "languages": words.sample(("en", "de", "fr", "ja", "zh", "es"), 3),
        "ageRating": words.choice((3, 7, 12, 16)),
        "rating": round(words.uniform(2.5, 5), 1),
        "ratingHistogram": [words.randrange(10**4) for _ in range(5)],
        "priceCents": words.choice((0, 0, 0, 199, 499)),
        "currency": "USD",
        "publishedAt": words.randrange(1_500_000_000, 1_700_000_000) * 1_000,
        "updatedAt": words.randrange(1_700_000_000, 1_760_000_000) * 1_000,
        **{name: words.randrange(10 ** words.randint(2, 7)) for name in counts},
        **{name: words.random() < 0.5 for name in flags},
    }


def _feed(sweep: list[int]) -> Job:
    words = Words("feed")
    apps = [_app(words, rank) for rank in range(1, max(sweep) + 1)]
    return json_job("feed.json", {"page": 1, "hasMore": True, "apps": apps}, _CODECS, sweep)


def _deep() -> Job:
    words = Words("deep")
    node: Document = {"id": 0, "label": words.word()}
    for depth in range(1, 40):
        node = {"id": depth, "label": words.word(), "child": node}
    return json_job("deep.json", node, _CODECS)


def _wide() -> Job:
    words = Words("wide")
    fields = {f"field{n}": words.word() if n % 2 else words.randrange(10**6) for n in range(1, 201)}
    return json_job("wide.json", fields, _CODECS)


EXAMPLE = Example(
    "study-3",
    "Study 3: an app-store feed",
    "Items of 45 fields in JSON, MessagePack, Protobuf and FlatBuffers, with and without gzip.",
    "Sizes draw together once gzipped. End to end shows the client's memory against JSON + gzip.",
    (
        Variant("feed", "1 to 154 items", partial(_feed, [1, 7, 15, 154])),
        Variant("large", "Up to 12 MB", partial(_feed, [1, 7, 15, 154, 1_540, 3_080])),
        Variant("deep", "Deep and thin", _deep),
        Variant("wide", "Flat and wide", _wide),
    ),
)
