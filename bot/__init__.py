"""The Discord door. It turns what Discord shows into events, and effects into requests."""
