"""Real Kafka, Redis and Triton on loopback, for development and tests. Not part of the package."""
