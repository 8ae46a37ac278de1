"""One module for each value of `model.backend`, each with `send(model, request, limits) -> Reply`."""
