"""The text of the German model's card."""

CARD = """\
# Model card: {version}

Sorts German chat into the six classes, notices talk of self-harm, gives the signals
`call_to_action`, `violence` and `democratic_order`, and says which words weighed.
`chatwarden export` writes this card with the weights.

## Design

A joint model, `{recipe.encoder}` with mean pooling, learned all sources at once. It taught
the two models here, whose outputs are blended: a linear one over character n-grams, and a TAGA
network on the first {recipe.student.layers} layers of
`{recipe.student.encoder}`, stored as int8.
`docs/german.md` has the method, and the paper that it follows (Bullard, 2025).

```sh
chatwarden data fetch
chatwarden train runs/german --german{options}
chatwarden export runs/german MODEL_FOLDER
```

`model.json` holds the whole recipe.

## Sources

{sources}

"None stated" grants no rights. `chatwarden train --german --without SOURCE` leaves a source out.
The default teacher's encoder is under the MIT licence, and the student's under Apache 2.0.

## Figures

All are on test splits, under `standard`, with no language declared. GermEval 2025's own test set
is hidden, so its test split here is a fifth of the published texts. The blend and the gate are
calibrated on the validation splits and on half of the held-out model-written chat. The figures use
the other half, which shares its style with the model-written training text: real chat will be
harder. GermEval 2021 counts sarcasm as abuse, and `standard` does not.

{figures}

## Known weaknesses

- No real German game chat was learned or measured. What it knows of games is model-written.
- Each message is read alone. A shot-call with no word from the game can read as a real call to
  violence, and a real call in a game's words can pass.
- The signals were learned from one far-right network's posts, and know
  other politics far less well.
- `subversive` has a few dozen real examples, and their annotators often counted a slogan that a
  politician must go. It is a reason to look, never a finding.
- `call_to_action` alone often says `yes` to a shot-call, which no preset acts on.
- Criticism is still acted on where the model takes it for something else, or is sure of abuse.
- A report of abuse, or an objection that quotes it, is often taken for the abuse itself.
- Harmless talk about a group is flagged more often than other talk. Veiled hate is often missed.
- The self-harm signal learned from model-written text alone. It is no clinical tool.
- Dialects are covered thinly, and disguised German words less well than English ones.
"""
