"""The bot: its brain, its client and the adapter for official-API bots."""
