"""Parts of pages that nobody wrote, each with the true place of its lines."""
