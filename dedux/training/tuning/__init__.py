"""What `dedux tune` works with: objectives, a pool of candidates, and optimisers over it."""
