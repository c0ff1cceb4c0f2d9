"""The PC side: the infrared link, the control box, the simulator, the games and the command line."""
