"""A plan to C. No symbol, name or param of the user's is ever written as code."""
