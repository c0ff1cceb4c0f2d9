"""An RCX that executes its firmware: the devices around the processor, and a stand-in for the ROM."""
