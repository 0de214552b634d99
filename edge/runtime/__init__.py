"""Model files: their card, the interpreter that runs them, and those that ship."""
