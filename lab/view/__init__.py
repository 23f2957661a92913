"""`gunrack view`: a recording as one page that plays it."""
