"""An archive of format 2 with a late entrant, a reinstated one and stopped clocks opens in every release."""

import json
from pathlib import Path

from mookao.lab.verify import verify


def test_an_archive_with_latecomers_still_holds():
    data = Path(__file__).with_name("archive-2-latecomers.json").read_bytes()
    assert verify(data).digest == json.loads(data)["digest"]
