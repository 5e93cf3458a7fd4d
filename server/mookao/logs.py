"""The log has one JSON object a line, on standard error, so that nobody's text can forge a line."""

import json
import logging
from contextvars import ContextVar

from mookao.rules.times import write_time

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

_BUILT_IN = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class JsonFormatter(logging.Formatter):
    """Whatever is passed as `extra` becomes a field. Tokens and cards never belong there."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "at": write_time(int(record.created * 1000)),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            "pid": record.process,
            "request_id": request_id.get(),
            "traceback": self.formatException(record.exc_info) if record.exc_info else None,
            **{name: value for name, value in vars(record).items() if name not in _BUILT_IN},
        }
        return json.dumps({name: value for name, value in line.items() if value is not None}, default=str)


def set_up_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("mookao").setLevel(logging.INFO)
