"""gunrack: a Robocode Tank Royale bot, and the lab behind it."""
