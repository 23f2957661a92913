"""The range, the study, A/B trials, tuning and their pages."""
