"""Back ends: each turns an IR program into an `Artifact`."""
