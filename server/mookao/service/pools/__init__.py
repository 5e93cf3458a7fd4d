"""Pools: making and changing them, their seasons, and what is shown of them."""
