class ServiceError(Exception):
    """A server did not start or stop. The message gives cause and remedy."""


class NotInstalledError(ServiceError):
    """A server is not on this machine, and could not be installed."""
