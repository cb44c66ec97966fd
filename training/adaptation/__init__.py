"""Adapts a finished chat model to a studio's own labelled messages."""
