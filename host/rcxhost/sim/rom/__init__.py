"""What every brick has whatever its firmware: inputs, outputs, infrared, and the loader for firmware."""
