"""Parameters, and the files and options that set them."""
