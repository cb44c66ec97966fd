"""Labels as people and spreadsheets spell them."""

import re

from ..labels import LABELS

LABEL_COLUMNS = ("label", "toxic", "is_toxic", "decision")
# Both are looked up by `bare_label`.
IS_TOXIC = dict.fromkeys(("toxic", "1", "true", "yes", "block", "blocked", "rejected"), True)
IS_TOXIC |= dict.fromkeys(("nontoxic", "0", "false", "no", "allow", "fine", "approved"), False)
CLASSES = {label.replace("_", ""): label for label in LABELS}
_NOISE = re.compile(r"[\s_]|-(?!\d)|[.,]0+$")


def bare_label(written: object) -> str:
    """Lower case, with no spaces, dashes or underscores, and no zeros after a decimal mark.

    A minus stays, since -1 often marks a row that has no label.
    """
    return "" if written is None else _NOISE.sub("", str(written).lower())
