"""What may be kept and shared: redaction, the leak gate and repo rules."""
