"""The TAGA paper as written, and its ablation."""
