"""Google's Perspective API, as its clients expect it."""
