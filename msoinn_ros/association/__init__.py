"""What goes with what: showings, counts, lessons, recall and abstention."""
