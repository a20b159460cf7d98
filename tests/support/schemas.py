"""Takes documents through one schema language, without the rest of the pipeline."""

from payloadbench.model.binding import Binder
from payloadbench.model.fidelity import Comparer


def read(format_, files):
    return format_.language.read({name: text.encode() for name, text in files.items()})


def encode_exactly(format_, schema, documents):
    """The documents' messages, having checked that they decode to the same."""
    coder = format_.coder(schema)
    binder = Binder(schema.model, coder)
    messages = coder.encode([binder.bind(document) for document in documents])
    assert not Comparer(binder).compare(documents, coder.decode(messages))
    return messages
