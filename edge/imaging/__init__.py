"""Boxes, pictures, filters and connected pieces. Nothing here knows of handwriting."""
