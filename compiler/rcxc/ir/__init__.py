"""The intermediate representation: one structured tree between the front end and the back ends."""
