"""Readings as text, JSON, CSV or a picture."""
