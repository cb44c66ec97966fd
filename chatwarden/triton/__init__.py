"""Scoring in Triton: the client, what runs in the server, and what passes between them."""
