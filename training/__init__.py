"""Makes chatwarden's models: data, networks, recipes, evaluation and export."""
