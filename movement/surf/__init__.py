"""Wave surfing: a search for the path that meets the least danger."""
