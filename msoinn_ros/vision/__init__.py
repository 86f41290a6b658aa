"""From a camera frame to the descriptor of the sign in it."""
