"""Tell ink from paper."""
