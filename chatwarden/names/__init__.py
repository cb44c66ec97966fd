"""Screening club and player names."""
