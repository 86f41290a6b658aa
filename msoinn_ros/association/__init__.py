"""What goes with what: showings, co-occurrence, links between nodes, recall and abstention."""
