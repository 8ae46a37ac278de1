"""Using the evidence: queries over both stores, and exports."""
