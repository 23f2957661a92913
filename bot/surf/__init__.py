"""Wave surfing: infer the enemy's shots, judge where they are, and drive where they are not."""
