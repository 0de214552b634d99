"""Lines of text that nobody wrote: what they say, the hands that write them, and their photos."""
