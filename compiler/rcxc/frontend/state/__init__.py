"""What the front end knows as it goes. context.py ties the parts together."""
