"""Moving the arm: short commands that end at rest, their supervision, and stops."""
