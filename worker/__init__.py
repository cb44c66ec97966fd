"""The Kafka consumer, and replays that measure it."""
