"""The review console: pages for moderators, made on the server."""
