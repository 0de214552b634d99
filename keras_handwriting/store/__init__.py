"""What is kept on disk: run folders, presets and other people's models."""
