from chatwarden.triton.backend import ChatModel as TritonPythonModel

__all__ = ["TritonPythonModel"]
