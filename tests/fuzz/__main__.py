"""./run fuzz TARGET [libFuzzer's flags]: coverage-guided fuzzing of one of our parsers, with atheris.

It runs for a minute unless `-max_total_time=SECONDS` says otherwise. An input that fails is saved in the
temporary folder; name it after the target to run it again.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["mookao", "olefile", "openpyxl"]):
    from tests.fuzz.targets import TARGETS

name, *flags = sys.argv[1:] or [""]
if name not in TARGETS:
    sys.exit(f"{__doc__}\nThe targets: {', '.join(TARGETS)}")
target, samples = TARGETS[name]
with tempfile.TemporaryDirectory() as corpus:
    for number, sample in enumerate(samples()):
        Path(corpus, str(number)).write_bytes(sample)
    usual = ["-max_total_time=60", "-timeout=20", f"-artifact_prefix={tempfile.gettempdir()}/mookao-{name}-"]
    inputs = [corpus] if all(flag.startswith("-") for flag in flags) else []
    atheris.Setup([sys.argv[0], *usual, *flags, *inputs], target)
    atheris.Fuzz()
