"""The one error that all three packages raise for input they cannot use."""


class InputError(ValueError):
    """A file or an argument cannot be used. The message is one line that names it and the cause."""
