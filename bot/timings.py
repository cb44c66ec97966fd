from dataclasses import dataclass

from chatwarden.clock import DAY


@dataclass(frozen=True)
class Timings:
    """In seconds."""

    # A new card waits so long, in case its message turns out to be the start of a raid.
    before_card: float = 1
    between_card_edits: float = 2
    between_shadow_reports: float = 10
    between_notices_to_a_player: float = 10
    # Discord blocks a bot that sends many DMs in a short time.
    between_dms: float = 0.5
    reply_lifetime: float = 30
    between_outbox_reads: float = 1
    between_sweeps: float = 300
    grace_after_removal: float = 7 * DAY
    # discord.py waits so long for more servers before it calls itself ready.
    last_server: float = 2
    finishing: float = 8
