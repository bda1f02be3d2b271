"""What keys and clicks do. Each action takes a state and returns the next."""
