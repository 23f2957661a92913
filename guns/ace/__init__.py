"""The strongest gun: several learners, stacked into one calibrated chance of hitting at each angle."""
