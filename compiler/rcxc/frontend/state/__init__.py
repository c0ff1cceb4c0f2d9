"""What the front end knows as it goes: values, variables and the flow of control."""
