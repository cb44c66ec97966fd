"""Streams of records from files as people save them."""
