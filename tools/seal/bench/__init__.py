"""`seal bench`: programs on designs, each against its unprotected baseline."""
