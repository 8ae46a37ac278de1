"""The user's own language model. Everything reaches it through `gateway.Gateway`."""
