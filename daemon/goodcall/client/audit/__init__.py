"""The style audit and its rules, as the user sees and answers them."""

LAYER_NAMES = {
    "done": "definition of done",
    "rejection": "rejection criteria",
    "debugging": "debugging approach",
    "design": "design taste",
    "voice": "writing voice",
}
