"""What a model is shown, and how its logits become a reading."""
