"""Draws the world with OpenGL 3.3."""

from systems.render.system import RenderSystem
from systems.render.tiers import Tier, tier_for

__all__ = ["RenderSystem", "Tier", "tier_for"]
