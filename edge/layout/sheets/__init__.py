"""The cells of tables and the fields of forms. These modules need OpenCV."""
