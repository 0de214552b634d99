"""Pictures that tempt a model into a wrong accepted reading."""
