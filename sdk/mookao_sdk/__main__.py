import sys

from mookao_sdk.cli import main

sys.exit(main())
