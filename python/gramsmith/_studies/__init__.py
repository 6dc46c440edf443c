"""Studies and ablations, on the engine of the command line."""
