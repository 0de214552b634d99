"""Pictures from image files, folders and video."""
