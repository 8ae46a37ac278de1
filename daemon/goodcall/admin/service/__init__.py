"""Starting and stopping the daemon from outside, with or without a service manager."""
