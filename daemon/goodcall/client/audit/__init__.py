"""The style audit and its rules, as the user sees and answers them."""
