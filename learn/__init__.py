"""What guns and movement share: features, guess-factor bins, nearest neighbours, dense layers and model files."""
