"""What the two virtual machines share: running in slices, skipping idle time, and reporting faults."""
