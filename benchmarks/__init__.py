"""Speed and memory, measured beside the peer."""
