"""The chat model: TAGA, and the linear model in front of it."""
