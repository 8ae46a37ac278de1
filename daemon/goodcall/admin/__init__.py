"""Local administration: setup, the service and `doctor`."""
