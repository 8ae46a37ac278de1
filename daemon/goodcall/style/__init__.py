"""The style audit: scope, mining, the receipts gate, report, card and disposition."""
