"""Turns normalised text into probabilities, and says which words weighed."""
