"""One structured tree between the front end and the back ends. `nodes` says what it means."""
