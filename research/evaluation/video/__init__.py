"""How often the tracker names a visit, on films made from the Head Pose sweeps."""
