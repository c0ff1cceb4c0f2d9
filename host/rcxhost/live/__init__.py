"""What every live game runs on: one loop, one pool of towers, and the protocol that counts hits."""
