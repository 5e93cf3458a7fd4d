"""What a club's host needs, beside `/v1/turns`, the submissions' files and entering them on ladders."""

from marshmallow import fields, validate

from mookao.api.http import context
from mookao.api.http.blueprint import Blueprint
from mookao.api.http.fields import Answer, Bounded, Flag, Request, Text, Whole, about
from mookao.api.ladders.schemas import LadderSchema
from mookao.competition.ladder_seating import MOST_HOSTED_GAMES
from mookao.json_values import Json
from mookao.rules.registry import MAX_SEATS
from mookao.service.submissions import host, logs

blueprint = Blueprint(
    "hosts", "For whatever plays a club's submissions: `mookao host`.", "/v1/clubs/<club_id>"
)

MAX_LOG_LENGTH = 32_768
_MOST_READY = 5000


def _log() -> fields.String:
    return fields.String(required=True, validate=validate.Length(max=MAX_LOG_LENGTH))


class HostTokenSchema(Answer):
    token = fields.String(metadata=about("Shown once."))


class CheckIn(Request):
    run_id = Text(64, required=True, metadata=about("Random, and the same until the host is started again."))
    takes_over = Flag(
        load_default=False, metadata=about("In its first check-in. Any other host is then refused.")
    )
    max_games = Whole(
        0, MOST_HOSTED_GAMES, required=True, metadata=about("Ladders give it no more at once. 0 as it stops.")
    )
    ready = fields.Dict(
        keys=Text(64),
        values=Whole(1, MOST_HOSTED_GAMES),
        load_default=dict,
        validate=validate.Length(max=_MOST_READY),
        metadata=about("By submission: how many games it can play at once. Ladders seat no others."),
    )
    cannot_start = fields.Dict(
        keys=Text(64),
        values=fields.String(validate=validate.Length(1, 200)),
        load_default=dict,
        validate=validate.Length(max=_MOST_READY),
        metadata=about(
            "By submission: why it can't be started. Its author is told, and its ladder games abort."
        ),
    )


class HostWorkSchema(Answer):
    to_check = fields.List(fields.String(), metadata=about("Submissions, oldest first."))
    active = fields.List(fields.String(), metadata=about("The submissions to have ready."))
    ladders = fields.List(fields.Nested(LadderSchema), metadata=about("Those that aren't finished."))
    to_enter = fields.Dict(
        values=fields.List(fields.String()),
        metadata=about("By ladder, the active submissions that it lacks."),
    )


class CheckReport(Request):
    passed = Flag(required=True)
    log = _log()


class NewBotLog(Request):
    game_id = Text(64, required=True)
    seat = Whole(0, MAX_SEATS - 1, required=True)
    text = _log()


class BotLogs(Request):
    logs = Bounded(fields.Nested(NewBotLog), 256, required=True)


class LogsTakenSchema(Answer):
    refused = fields.List(
        fields.String(),
        metadata=about("Games that aren't over, or whose seat this host didn't play for a member."),
    )


@blueprint.post("/host-token")
@blueprint.access("player", errors=(501,))
@blueprint.answers(201, HostTokenSchema())
def create_host_token(club_id: str) -> Json:
    """Make the club's host token, and end the one before

    For admins. It is good while its maker is one. It can check in, fetch the submissions' files, report their
    checks, enter them on ladders, take their turns through `/v1/turns` and send their logs; and nothing else.
    """
    return host.create_token(context.backend(), context.caller(), club_id)


@blueprint.delete("/host-token")
@blueprint.access("caller", errors=(501,))
@blueprint.answers(204)
def delete_host_token(club_id: str) -> None:
    """End the club's host token

    For admins and the operator. Ladders' games that the host was playing are aborted. In tournaments, members
    play their own seats until there is a token again.
    """
    host.delete_token(context.backend(), context.caller(), club_id)


@blueprint.post("/check-ins")
@blueprint.access("host", errors=(409, 501))
@blueprint.arguments(CheckIn(), example={"run_id": "5f2c9a1e", "takes_over": True, "max_games": 32})
@blueprint.answers(200, HostWorkSchema())
def check_in_host(said: Json, club_id: str) -> Json:
    """Say what the host can play, and get its work

    Send it every second: a host that has been silent for 5 gets no new ladder games.
    """
    return host.check_in(context.backend(), context.caller(), club_id, **said)


@blueprint.post("/submissions/<submission_id>/check")
@blueprint.access("host", errors=(409, 501))
@blueprint.arguments(CheckReport(), example={"passed": True, "log": "It played 4 games with no fault."})
@blueprint.answers(204)
def report_check(report: Json, club_id: str, submission_id: str) -> None:
    """Report a submission's check

    One that has passed becomes its author's active one, unless a later one is that already.
    """
    host.report_check(context.backend(), context.caller(), club_id, submission_id, **report)


@blueprint.post("/logs")
@blueprint.access("host", errors=(501,))
@blueprint.arguments(BotLogs(), example={"logs": [{"game_id": "g0_x", "seat": 0, "text": "Drawing.\n"}]})
@blueprint.answers(200, LogsTakenSchema())
def send_bot_logs(sent: Json, club_id: str) -> Json:
    """Send submissions' logs of games that have ended"""
    return logs.store(context.backend(), context.caller(), club_id, sent["logs"])
