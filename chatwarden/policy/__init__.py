"""What a community does about what the models find."""
