"""What a server offers, and how it is."""

from collections.abc import Iterator
from typing import cast

from mookao_sdk.routes.base import Routes, segment
from mookao_sdk.types import Bot, Guide, Health, Ruleset


class CatalogueRoutes(Routes):
    def list_rulesets(self) -> Iterator[Ruleset]:
        return self._items("/v1/rulesets")

    def get_ruleset(self, name: str) -> Ruleset:
        """Returns a game's options, presets and cards."""
        return cast(Ruleset, self._request("GET", f"/v1/rulesets/{segment(name)}"))

    def get_guide(
        self,
        name: str,
        *,
        lang: str | None = None,
        preset: str | None = None,
        rules: str | None = None,
        game_id: str | None = None,
    ) -> Guide:
        """Returns the rules in "en" or "pl": for the defaults, a preset, `rules` as JSON, or a game."""
        query = {"lang": lang, "preset": preset, "rules": rules, "game_id": game_id}
        return cast(Guide, self._request("GET", f"/v1/rulesets/{segment(name)}/guide", query=query))

    def list_bots(self) -> Iterator[Bot]:
        """Lists the house bots."""
        return self._items("/v1/bots")

    def get_health(self) -> Health:
        """Asks once, with no retry."""
        return cast(Health, self._with(retry_seconds=0)._request("GET", "/healthz"))

    def get_readiness(self) -> Health:
        """Asks once, with no retry. Raises ServerError if the server can't reach Redis."""
        return cast(Health, self._with(retry_seconds=0)._request("GET", "/readyz"))

    def get_metrics(self) -> str:
        """Returns the server's metrics, in Prometheus's text format."""
        return cast(str, self._request("GET", "/metrics", headers={"Accept": "text/plain"}))
