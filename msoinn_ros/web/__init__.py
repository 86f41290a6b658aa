"""The page from which people watch, teach and control running nodes, and its server."""
