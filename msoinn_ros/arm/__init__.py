"""The arm: its joint states, its description, its limits and the distances between poses."""
