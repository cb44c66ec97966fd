from chatwarden.triton.backend import GermanModel as TritonPythonModel

__all__ = ["TritonPythonModel"]
