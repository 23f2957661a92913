"""`gunrack train`: plays battles against a population, fits the models to them, and checks the fits."""
