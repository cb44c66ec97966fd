from chatwarden.triton.backend import NameModel as TritonPythonModel

__all__ = ["TritonPythonModel"]
