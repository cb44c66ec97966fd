"""What one request may ask for, and how much may wait."""

LARGEST_BODY = 1_000_000
MOST_IN_A_BATCH = 1000
MOST_WAITING = 10_000
# Long messages cost more than short ones, so the queue is bounded both ways.
MOST_CHARACTERS_WAITING = 2_000_000
LONGEST_WAIT_SECONDS = 10
