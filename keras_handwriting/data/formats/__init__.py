"""Readers for the layouts that data comes in, and what they share."""
