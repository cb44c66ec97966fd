"""The text of the name model's card."""

CARD = """\
# Model card: {version}

Scores a club's or a player's name, so that the obvious ones are settled and people see only the
doubtful. `chatwarden export` writes this card with the weights.

## Design

A logistic regression joins four kinds of evidence: a recurrent network over character bigrams
(after Ankit Gupta's thesis, "Profanity Detection in Online Gaming Club Names"), a linear model
over character n-grams, a graded lexicon matched in context, and the chat model on the name parted
into words. `docs/names.md` has the details, and what differs from the thesis.

```sh
chatwarden data fetch
chatwarden train runs/names --names{options}
chatwarden export runs/names MODEL_FOLDER
```

`model.json` holds the whole recipe.

## Sources

{sources}

For a `lex-` source, the rows are terms. `lexicon.json` is adapted from those lists: filtered,
regraded and merged with model-written terms. "None stated" grants no rights, and `chatwarden
train --without SOURCE` leaves a source out.

## Figures

Actions are under `standard`, and the LSTM alone flags at 0.5. The rows "recall at FPR" trace the
curve of `score`. Nothing was trained or calibrated on these names. Only a file of checks can show
how the model does on real players: model-written names share the training text's style, and the
lexicon both made the generated names and cleaned the real lists.

{figures}

## Known weaknesses

- Puns and innuendo without a known word are often missed.
- A real name that is also a rude word (Dick, Cock, Fuk) goes to review or is blocked.
- Outside English, it mostly knows what the word lists hold, and those are uneven.
- Harmless names in other scripts go to review more often than Latin ones.
- It does not know real people, brands or a game's own lore.
"""
