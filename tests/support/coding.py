"""Steps that tests of one format share, without the rest of the pipeline."""

from payloadbench.model.binding import Binder

# Awkward for a derived schema: keys that are no names, keywords, nulls, mixed and nested lists.
AWKWARD = {
    "User-Agent": 'é\0"\\',
    "": 2**64 - 1,
    'tab\t"quote"\\': -0.0,
    "名前": 0.1 + 0.2,
    "from": [1, None, 3],
    "class": [[1, 2], [], [3]],
    "table": ["a", 1, 2.5, True, {"self": "x"}, [7]],
    "stock": {"1001": 3, "1002": 0},
    "tags": ["x"],
    "tags_length": 1,
    "none": {"builder": True},
    "big": 10**30,
}


def read(format_, text, **others):
    """Reads `text` as the main file of a schema, with `others` named by their stems."""
    suffix = format_.language.suffixes[0]
    files = {"main": text, **others}
    return format_.language.read({stem + suffix: each.encode() for stem, each in files.items()})


def bind(format_, schema, documents):
    binder = Binder(schema.model, format_.coder(schema))
    return [binder.bind(document) for document in documents]


def encode(format_, schema, documents):
    return format_.coder(schema).encode(bind(format_, schema, documents))
