"""The stock cars in the simulator."""
