"""Where the writing is: one character, or lines."""
