"""German chat: which text is German, its model, and how that joins the chat model."""
