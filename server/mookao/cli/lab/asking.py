"""`mookao replay --ask`"""

from collections.abc import Sequence

from rich.text import Text

from mookao.cli.lab.loading import loaded
from mookao.cli.lab.narration import move_text, table_lines
from mookao.cli.terminal import printable
from mookao.json_values import Json
from mookao.lab.asking import Answer, ask, lab_seed
from mookao.rules.ruleset import Rules
from mookao_sdk.bots.faults import MAX_FAULTS

_MADE_FOR_IT = {
    "timeout": "ran out of time, and was given",
    "fallback": "failed, and was given",
    "stand_in": "was away, and its stand-in chose",
}


class Opinion:
    """What a bot would have done in a seat."""

    def __init__(
        self, record: Json, rules: Rules, labels: Sequence[str], seat: int, target: str, turn_seconds: float
    ) -> None:
        self._rules, self._labels, self._seat = rules, labels, seat
        self._target, self._name = target, printable(target)
        with loaded([target], lab_seed(record), turn_seconds) as [bot]:
            self._answers = list(ask(record, seat, bot))
        # By their move's number.
        self.notable = {a.made["number"]: a for a in self._answers if a.differs or a.made["auto"]}

    @property
    def has_new_fault(self) -> bool:
        return any(answer.failure and answer.differs for answer in self._answers)

    def table_before(self, answer: Answer) -> list[Text]:
        hand = answer.hand
        return table_lines(self._rules, hand["table"], self._labels, {self._seat: hand["cards"]})

    def made(self, answer: Answer) -> Text:
        how = _MADE_FOR_IT.get(answer.made["auto"], "chose")
        return Text.assemble(f"{self._labels[self._seat]} {how}: ", self._told(answer.made["move"], answer))

    def advice(self, answer: Answer) -> list[Text]:
        if answer.move is not None:
            return [Text.assemble((f"{self._name} would choose: ", "bold"), self._told(answer.move, answer))]
        assert answer.failure is not None
        trace = (Text(f"  {printable(line)}") for line in answer.failure.trace.splitlines())
        return [Text(f"{self._name} {printable(answer.failure.what)}", "bold red"), *trace]

    def summary(self) -> str:
        differences = sum(answer.differs for answer in self._answers)
        turns = f"{len(self._answers)} {'turn' if len(self._answers) == 1 else 'turns'}"
        whose = f"{turns} of {self._labels[self._seat]}"
        said = f"No difference: {self._name} agrees on the {whose}."
        if differences:
            said = f"{self._name} would have played otherwise in {differences} of the {whose}."
        if sum(bool(answer.failure) for answer in self._answers) == MAX_FAULTS:
            said += f" It was not asked again after {MAX_FAULTS} faults."
        return said

    def as_json(self) -> Json:
        differences = [
            {
                "number": answer.made["number"],
                "made": answer.made["move"],
                "move": answer.move,
                "fault": answer.failure and answer.failure.summary(),
                "hand": {field: value for field, value in answer.hand.items() if field != "events"},
            }
            for answer in self._answers
            if answer.differs
        ]
        return {
            "bot": self._target,
            "seat": self._seat,
            "turns": len(self._answers),
            "differences": differences,
        }

    def _told(self, move: Json, answer: Answer) -> Text:
        """A move is told with its call, if that is all that two moves differ in."""
        text, other = move_text(self._rules, move), answer.move
        if answer.differs and other and other | {"call": True} == answer.made["move"] | {"call": True}:
            text.append(", with the call" if move.get("call") else ", with no call")
        return text
