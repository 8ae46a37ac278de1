"""The sentence encoder and the language-model back ends."""
