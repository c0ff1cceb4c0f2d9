"""What every brick has, whatever its firmware: inputs, outputs and infrared."""
