"""Turns chat as players write it into text that a model can read."""

from .normaliser import Normalised, normalise

__all__ = ["Normalised", "normalise"]
