"""What a change of policy would have done to a chat log. Nothing here opens the live store."""
