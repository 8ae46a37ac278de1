"""What becomes of a rule after its audit: the backlog, promotion to memory, and export."""
