"""The one kind of failure that reaches users."""


class TieoutError(Exception):
    """Its message is one line that names the cause and the remedy."""


class PasswordError(TieoutError):
    """A PDF needs a password, or another one."""


class SetupError(TieoutError):
    """The disk, a model or a cluster is at fault, so going on with the next file is no use."""
