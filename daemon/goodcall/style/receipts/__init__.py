"""The receipts gate: a rule passes only on the user's own dated words, said in two sessions."""
