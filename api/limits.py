"""What one request may ask for, and how much may wait."""

LARGEST_BODY = 1_000_000
MOST_IN_A_BATCH = 1000

# These three hold for each queue.
MOST_WAITING = 10_000
MOST_CHARACTERS_WAITING = 2_000_000
LONGEST_WAIT_SECONDS = 10
# Of the requests that need a thread of their own, such as a report.
MOST_CALLS_WAITING = 1000
