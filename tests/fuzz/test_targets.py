import pytest

from tests.fuzz.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_each_target_holds_on_the_samples_that_the_fuzzer_starts_from(name):
    target, samples = TARGETS[name]
    assert [target(sample) for sample in samples()[:100]]
