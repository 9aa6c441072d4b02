"""What can be told of a spec without running it: its cost, and its likely mistakes."""
