"""Discord's error answers."""


class RefusalError(Exception):
    def __init__(self, status, code, message):
        super().__init__(message)
        self.status, self.code = status, code


class ViolationError(RefusalError):
    """A request that no correct client sends, whatever state the server is in."""

    def __init__(self, message, code=50035, status=400):
        super().__init__(status, code, message)


def unknown(thing):
    codes = {"Channel": 10003, "Guild": 10004, "Member": 10007, "Message": 10008, "User": 10013}
    return RefusalError(404, codes[thing], f"Unknown {thing}")


def missing_access():
    return RefusalError(403, 50001, "Missing Access")


def missing_permissions():
    return RefusalError(403, 50013, "Missing Permissions")
