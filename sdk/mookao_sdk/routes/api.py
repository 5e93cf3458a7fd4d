"""Every route, in one class."""

from mookao_sdk.routes.catalogue import CatalogueRoutes
from mookao_sdk.routes.clubs import ClubRoutes
from mookao_sdk.routes.events import EventRoutes
from mookao_sdk.routes.games import GameRoutes
from mookao_sdk.routes.history import HistoryRoutes
from mookao_sdk.routes.ladders import LadderRoutes
from mookao_sdk.routes.moves import MoveRoutes
from mookao_sdk.routes.pools import PoolRoutes
from mookao_sdk.routes.ratings import RatingRoutes
from mookao_sdk.routes.submissions import SubmissionRoutes
from mookao_sdk.routes.tournaments import TournamentRoutes
from mookao_sdk.routes.webhooks import WebhookRoutes


class Api(
    CatalogueRoutes,
    GameRoutes,
    MoveRoutes,
    EventRoutes,
    HistoryRoutes,
    RatingRoutes,
    PoolRoutes,
    ClubRoutes,
    LadderRoutes,
    SubmissionRoutes,
    TournamentRoutes,
    WebhookRoutes,
):
    """What playing a bot needs of a `Client`."""
