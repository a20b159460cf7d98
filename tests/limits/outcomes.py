"""The two ends that an upload near a limit can come to."""

import pytest

from payloadbench.errors import InputError, LimitError
from payloadbench.limits import Limits
from tests.support.prepared import USUAL_FORMATS, prepare_files


def accepted(payloads, schemas=None, limits=None, **options):
    """Every format has a size, and none was skipped."""
    prepared = prepare_files(payloads, schemas, Limits(**limits or {}), **options)
    assert prepared.skipped == []
    assert {found.size.format for found in prepared.encoded} >= set(USUAL_FORMATS)
    return prepared


def refusal(payloads, schemas=None, limits=None, **options):
    with pytest.raises(InputError) as raised:
        prepare_files(payloads, schemas, Limits(**limits or {}), **options)
    return raised.value


def assert_over(limit, payloads, schemas=None, limits=None, **options):
    error = refusal(payloads, schemas, limits, **options)
    assert isinstance(error, LimitError), error.detail
    assert f"the limit of {getattr(Limits(**limits or {}), limit):,}" in error.detail
    assert f"PAYLOADBENCH_{limit.upper()} " in error.detail
