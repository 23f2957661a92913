"""Bullet shielding: standing still, and shooting the enemy's bullets down."""
