"""The infrared link: packets, towers and downloads."""
