"""The gun for melee, and the forecast of a tank's way that it shares with the melee's danger."""
