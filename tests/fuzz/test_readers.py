from random import Random

import pytest

from tests.fuzz.mutations import mutate
from tests.fuzz.targets import TARGETS

_INPUTS = 400


@pytest.mark.parametrize("name", TARGETS)
def test_every_seed_is_read(name):
    for seed in TARGETS[name].seeds():
        TARGETS[name].read(seed)


@pytest.mark.slow
@pytest.mark.parametrize("name", TARGETS)
def test_a_changed_input_is_read_soundly_or_refused(name):
    random, seeds = Random(name), TARGETS[name].seeds()
    for _ in range(_INPUTS):
        data = random.choice(seeds)
        for _ in range(random.randint(1, 3)):
            data = mutate(data, random, seeds)
        try:
            TARGETS[name].check(data)
        except Exception as error:
            error.add_note(f"The input: {data!r}")
            raise
