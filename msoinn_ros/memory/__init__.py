"""What the robot knows: entries, their history, and how they are stored, migrated and exchanged."""
