"""Harmful content in German: the paper's models, one model for all tasks, and its student."""
