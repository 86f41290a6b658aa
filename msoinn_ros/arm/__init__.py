"""The arm: merging joint states, comparing poses, limits, trajectories and supervision."""
