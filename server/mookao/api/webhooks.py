"""Webhooks."""

from mookao.api.blueprint import Blueprint

blueprint = Blueprint("webhooks", "Being told when something happens.", "/v1/webhooks")
