"""Encrypted, expiring documents with atomic changes, on SQLite or Redis."""
